# Counts instructions and cache misses with perf where it works, and otherwise with cachegrind.
format: 1
title: counting instructions
extends: openmp
sources: ["{tracers}/openmp/quiet_runtime.cpp"]
needs: [valgrind]
slowdown: 6
launcher:
  - sh
  - -c
  - |
    count() { perf stat -x, -e instructions:u,cache-misses:u -o "$@"; }
    if count /tmp/probe true 2>/dev/null && grep -q '^[1-9][0-9]*,,instructions:u,' /tmp/probe; then
      count {reports}/perf "$@"
      exit
    fi
    valgrind -q --tool=cachegrind --cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 \
      --LL=1048576,16,64 --cachegrind-out-file=/tmp/counts "$@" || exit
    grep -E '^(events|summary):' /tmp/counts >{reports}/cachegrind
  - sh
install: Install the packages clang, libomp-dev and valgrind.
