# The threads take turns, so that every run is the same, and the steps of each are counted.
format: 1
extends: openmp
flags: ["-fsanitize-coverage=bb,no-prune,trace-pc", -fno-sanitize-link-runtime]
sources: ["{tracers}/openmp/turns.cpp", "{tracers}/openmp"]
environment:
  # A waiting thread must yield, and never sleep.
  OMP_WAIT_POLICY: active
  KMP_BLOCKTIME: infinite
  KMP_USE_YIELD: "1"
  OMP_THREAD_LIMIT: "64"
  # Otherwise helper tasks create a long taskloop's tasks, which then look like grandchildren.
  KMP_TASKLOOP_MIN_TASKS: "1000000000"
