format: 1
extends: openmp
sources: [openmp/stopwatch.cpp, openmp/report.hpp]
slowdown: 4
# Lets the runtime see which processors share a core.
binds: [/sys/devices/system]
environment:
  OMP_WAIT_POLICY: active
