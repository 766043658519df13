format: 1
name: mpi-scenarios
title: Ways to use MPI, right and wrong
tolerance: 1 %
least_digits: 2
parts: [part.yaml]
