id: "1"
title: Scenarios
credits: 10
program:
  toolchain: mpi
  files: [scenarios.cpp]
  arguments: [ranks, group]
  limits: {cpu_time: 20 s}
  cases: [{name: all, arguments: {ranks: 4, group: 0}}]
  deductions:
    others: 10
    wrong-communicator: {credits: 1, meaning: It uses MPI_COMM_WORLD., hint: Use comm.}
checks:
  - {kind: mpi-calls, forbid: [MPI_COMM_WORLD], code: wrong-communicator}
  - {kind: mpi-calls, forbid: [collectives, one-sided]}
  - kind: mpi-safety
