#pragma once

#include <malloc.h>

#include "watching.hpp"

// The program is compiled for ThreadSanitizer, but linked with these hooks in place of its runtime.
#define HOOK extern "C" [[gnu::no_sanitize("thread")]]
#define NOTE(address, bytes, use) tracer::note_use(address, bytes, tracer::Use::use)

HOOK void __tsan_init() {}
HOOK void __tsan_func_entry(void*) {}
HOOK void __tsan_func_exit(void*) {}
HOOK void __tsan_vptr_update(void*, void*) {}
HOOK void __tsan_read_range(void* at, long bytes) { NOTE(at, bytes, Read); }
HOOK void __tsan_write_range(void* at, long bytes) { NOTE(at, bytes, Write); }
HOOK void __tsan_atomic_thread_fence(int) { __sync_synchronize(); }
HOOK void __tsan_atomic_signal_fence(int) {}

#define ACCESSES(bytes)                                             \
  HOOK void __tsan_read##bytes(void* at) { NOTE(at, bytes, Read); } \
  HOOK void __tsan_write##bytes(void* at) { NOTE(at, bytes, Write); }

// An atomic's hook must perform the operation itself, and uses the strongest memory order.
#define ATOMIC(bits, name, builtin)                                                                \
  HOOK uint##bits##_t __tsan_atomic##bits##_##name(volatile void* at, uint##bits##_t value, int) { \
    return builtin(static_cast<volatile uint##bits##_t*>(at), value, __ATOMIC_SEQ_CST);            \
  }
#define SWAP(bits, strength)                                                                     \
  HOOK bool __tsan_atomic##bits##_compare_exchange_##strength(volatile void* at, void* expected, \
                                                              uint##bits##_t value, int, int) {  \
    return __atomic_compare_exchange_n(static_cast<volatile uint##bits##_t*>(at),                \
                                       static_cast<uint##bits##_t*>(expected), value, false,     \
                                       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);                      \
  }
#define ATOMICS(bits)                                                                          \
  HOOK uint##bits##_t __tsan_atomic##bits##_load(const volatile void* at, int) {               \
    return __atomic_load_n(static_cast<const volatile uint##bits##_t*>(at), __ATOMIC_SEQ_CST); \
  }                                                                                            \
  HOOK void __tsan_atomic##bits##_store(volatile void* at, uint##bits##_t value, int) {        \
    __atomic_store_n(static_cast<volatile uint##bits##_t*>(at), value, __ATOMIC_SEQ_CST);      \
  }                                                                                            \
  ATOMIC(bits, exchange, __atomic_exchange_n)                                                  \
  ATOMIC(bits, fetch_add, __atomic_fetch_add)                                                  \
  ATOMIC(bits, fetch_sub, __atomic_fetch_sub)                                                  \
  ATOMIC(bits, fetch_and, __atomic_fetch_and)                                                  \
  ATOMIC(bits, fetch_or, __atomic_fetch_or)                                                    \
  ATOMIC(bits, fetch_xor, __atomic_fetch_xor)                                                  \
  ATOMIC(bits, fetch_nand, __atomic_fetch_nand)                                                \
  SWAP(bits, strong) SWAP(bits, weak)

// clang-format off
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16)
ATOMICS(8) ATOMICS(16) ATOMICS(32) ATOMICS(64)
    // clang-format on

    extern "C" {
  void* __real_memmove(void* to, const void* from, size_t bytes);
  void* __real_memset(void* to, int value, size_t bytes);
  int __real_memcmp(const void* one, const void* other, size_t bytes);
  void __libc_free(void* block);
}

HOOK void* __wrap_memmove(void* to, const void* from, size_t bytes) {
  NOTE(from, bytes, Read);
  NOTE(to, bytes, Write);
  return __real_memmove(to, from, bytes);
}

HOOK void* __wrap_memcpy(void* to, const void* from, size_t bytes) {
  return __wrap_memmove(to, from, bytes);
}

HOOK void* __wrap_memset(void* to, int value, size_t bytes) {
  NOTE(to, bytes, Write);
  return __real_memset(to, value, bytes);
}

HOOK int __wrap_memcmp(const void* one, const void* other, size_t bytes) {
  NOTE(one, bytes, Read);
  NOTE(other, bytes, Read);
  return __real_memcmp(one, other, bytes);
}

HOOK void free(void* block) noexcept {
  if (block && tracer::newest_watch) NOTE(block, malloc_usable_size(block), Free);
  __libc_free(block);
}
