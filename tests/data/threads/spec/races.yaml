id: "1"
title: No races
credits: 10
program:
  toolchain: openmp
  files: [main.cpp]
  arguments: [threads]
  cases:
    - {name: four threads, arguments: {threads: 4}}
  deductions:
    build-failed: {credits: 10, meaning: It does not build., hint: Mend it.}
    missing-file: {credits: 10, meaning: It is not there., hint: Hand it in.}
    crashed: {credits: 10, meaning: It fails., hint: Mend it.}
    timeout: {credits: 10, meaning: It does not end., hint: Mend it.}
    data-race: {credits: 10, meaning: It has a race., hint: Order the accesses.}
checks:
  - {kind: races}
  - {kind: clean-exit, follows_from: [data-race]}
