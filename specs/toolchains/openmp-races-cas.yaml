# This toolchain does not count a plain read beside a compare-and-swap as a race.
format: 1
extends: openmp-races
sources: ["{tracers}/openmp/lenient_cas.cpp"]
libraries:
  - "-Wl,--wrap=__tsan_atomic8_compare_exchange_val"
  - "-Wl,--wrap=__tsan_atomic16_compare_exchange_val"
  - "-Wl,--wrap=__tsan_atomic32_compare_exchange_val"
  - "-Wl,--wrap=__tsan_atomic64_compare_exchange_val"
