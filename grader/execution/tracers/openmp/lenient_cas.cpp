// Shows a compare-and-swap to ThreadSanitizer as an atomic read with the same ordering. The plain
// read in `if (x == old && cas(&x, old, new))` is then no race, but a plain write still is.
#include <sanitizer/tsan_interface.h>
#include <sanitizer/tsan_interface_atomic.h>

extern "C" void __tsan_func_entry(void* caller);
extern "C" void __tsan_func_exit();

#define WARPMARK_LENIENT_CAS(bits)                                                             \
  extern "C" __attribute__((disable_sanitizer_instrumentation, no_sanitize("coverage")))       \
  __tsan_atomic##bits __wrap___tsan_atomic##bits##_compare_exchange_val(                       \
      __tsan_atomic##bits* address, __tsan_atomic##bits expected, __tsan_atomic##bits desired, \
      __tsan_memory_order order, __tsan_memory_order) {                                        \
    __tsan_func_entry(__builtin_return_address(0));                                            \
    __tsan_atomic##bits##_load(address, __tsan_memory_order_relaxed);                          \
    if (order >= __tsan_memory_order_release && *address == expected) __tsan_release(address); \
    const __tsan_atomic##bits found = __sync_val_compare_and_swap(address, expected, desired); \
    if (order != __tsan_memory_order_relaxed && order != __tsan_memory_order_release)          \
      __tsan_acquire(address);                                                                 \
    __tsan_func_exit();                                                                        \
    return found;                                                                              \
  }

WARPMARK_LENIENT_CAS(8)
WARPMARK_LENIENT_CAS(16)
WARPMARK_LENIENT_CAS(32)
WARPMARK_LENIENT_CAS(64)
