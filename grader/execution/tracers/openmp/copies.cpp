// ThreadSanitizer is told to ignore uninstrumented modules such as the OpenMP runtime, and on Linux
// it then misses the program's memcpy calls too. These wrappers report them.
#include <stddef.h>

#define WARPMARK_STAND_IN \
  extern "C" __attribute__((disable_sanitizer_instrumentation, no_sanitize("coverage")))

extern "C" {
void __tsan_read_range_pc(const void* address, size_t size, void* caller);
void __tsan_write_range_pc(void* address, size_t size, void* caller);
void* __real_memmove(void* to, const void* from, size_t size);
void* __real_memset(void* to, int value, size_t size);
int __real_memcmp(const void* one, const void* other, size_t size);
}

WARPMARK_STAND_IN void* __wrap_memmove(void* to, const void* from, size_t size) {
  __tsan_read_range_pc(from, size, __builtin_return_address(0));
  __tsan_write_range_pc(to, size, __builtin_return_address(0));
  return __real_memmove(to, from, size);
}

WARPMARK_STAND_IN void* __wrap_memset(void* to, int value, size_t size) {
  __tsan_write_range_pc(to, size, __builtin_return_address(0));
  return __real_memset(to, value, size);
}

WARPMARK_STAND_IN int __wrap_memcmp(const void* one, const void* other, size_t size) {
  __tsan_read_range_pc(one, size, __builtin_return_address(0));
  __tsan_read_range_pc(other, size, __builtin_return_address(0));
  return __real_memcmp(one, other, size);
}

extern "C" [[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void*, const void*, size_t);
extern "C" [[gnu::alias("__wrap_memcmp")]] int __wrap_bcmp(const void*, const void*, size_t);
