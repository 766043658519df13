#pragma once

/// Compiles a function for several CPUs, and returns the best version for this one. A pointer to a
/// WARPMARK_VECTORIZED function leads through a stub, which adds half to the cost of a handler.
namespace warpmark::vgpu {

template <auto kFunction>
struct Versions;

template <class... Arguments, void (*kFunction)(Arguments...)>
struct Versions<kFunction> {
  using Pointer = void (*)(Arguments...);

  [[gnu::flatten]] static void plain(Arguments... arguments) { kFunction(arguments...); }

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static void avx2(
      Arguments... arguments) {
    kFunction(arguments...);
  }
  [[gnu::flatten,
    gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi,bmi2,popcnt")]] static void
  avx512(Arguments... arguments) {
    kFunction(arguments...);
  }

  static Pointer vectorized() {
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi2");
    return has_avx2 ? avx2 : plain;
  }
  /// Only the hottest functions are worth a version for AVX-512.
  static Pointer widest() {
    const bool has_avx512 = __builtin_cpu_supports("avx512vl") &&
                            __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512dq");
    return has_avx512 ? avx512 : vectorized();
  }
#else
  static Pointer vectorized() { return plain; }
  static Pointer widest() { return plain; }
#endif
};

}  // namespace warpmark::vgpu
