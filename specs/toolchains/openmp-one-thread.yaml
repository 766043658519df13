# This toolchain counts the baseline steps for a speed-up.
format: 1
extends: openmp-turns
environment:
  OMP_NUM_THREADS: "1"
