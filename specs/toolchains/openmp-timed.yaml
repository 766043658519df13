format: 1
extends: openmp
sources: ["{tracers}/openmp/stopwatch.cpp", "{tracers}/openmp/report.hpp"]
slowdown: 4
# The runtime reads here which processors share a core.
binds: [/sys/devices/system]
environment:
  OMP_WAIT_POLICY: active
