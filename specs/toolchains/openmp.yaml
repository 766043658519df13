format: 1
title: OpenMP
extends: cpp
compiler: clang++
flags: [-fopenmp]
environment:
  OMP_NUM_THREADS: "{threads}"
  # Waiting threads sleep, so that a loaded machine does not use up the program's CPU time.
  OMP_WAIT_POLICY: passive
install: Install the packages clang and libomp-dev.
