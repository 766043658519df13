id: "1"
title: Scenarios
credits: 10
program:
  toolchain: opencl
  files: [scenarios.cpp]
  limits: {cpu_time: 30 s}
  cases: [{name: all}]
checks:
  - kind: clean-exit
