id: "1"
title: Scenarios
credits: 10
program:
  toolchain: mpi
  files: [scenarios.cpp]
  arguments: [ranks, group]
  limits: {cpu_time: 20 s}
  cases: [{name: all, arguments: {ranks: 4, group: 0}}]
checks:
  - {kind: mpi-calls, forbid: [collectives, one-sided]}
  - kind: mpi-safety
