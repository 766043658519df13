format: 1
title: OpenMP with ThreadSanitizer and Archer
extends: openmp-turns
flags: [-fsanitize=thread, -fsanitize-link-runtime, -U_FORTIFY_SOURCE]
sources: ["{tracers}/openmp/copies.cpp"]
libraries: ["-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=bcmp"]
slowdown: 6
# Older sanitizers cannot start under wide address-space randomisation.
launcher: [sh, -c, 'setarch -R true 2>/dev/null && exec setarch -R "$@"; exec "$@"', sh]
environment:
  TSAN_OPTIONS: >-
    ignore_noninstrumented_modules=1 halt_on_error=1 history_size=7 atexit_sleep_ms=0
    detect_deadlocks=0 report_mutex_bugs=0 report_thread_leaks=0 report_signal_unsafe=0
    report_destroy_locked=0 allocator_may_return_null=1
    symbolize=0 stack_trace_format='#%n %o %m' log_path={reports}/addresses-races
install: Install the packages clang, libomp-dev and libclang-rt-dev.
