# Counts the steps that a speed-up is measured against.
format: 1
extends: openmp-turns
environment:
  OMP_NUM_THREADS: "1"
