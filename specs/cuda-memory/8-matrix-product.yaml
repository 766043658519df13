id: "8"
title: A tiled matrix product
credits: 16

program:
  machine: card
  files: [matmul.cu]
  harness: [harness/matmul_main.cpp, harness/inputs.hpp]
  arguments: [m, n, k]
  limits: {cpu_time: 10 s, instructions: 1e8}

  cases:
    - name: plain
      arguments: {m: 256, n: 128, k: 64}
    - name: one element
      arguments: {m: 1, n: 1, k: 1}
      failures_count_as: some-sizes
    - name: smaller than a tile
      arguments: {m: {from: 2, to: 4}, n: {from: 5, to: 7}, k: {from: 9, to: 15}}
      failures_count_as: some-sizes
    - name: a long inner side
      arguments: {m: {from: 17, to: 31, step: 2}, n: 32, k: {from: 259, to: 319, step: 4}}
      failures_count_as: some-sizes
    - name: no whole tiles
      arguments: {m: {from: 195, to: 207, step: 4}, n: {from: 259, to: 271, step: 4}, k: {from: 35, to: 47, step: 4}}
      failures_count_as: some-sizes
    - name: large
      arguments: {m: matmul_m, n: matmul_n, k: matmul_k}
      failures_count_as: some-sizes

  # No wrong program keeps more than the slowest right one.
  deductions:
    no-kernel: 16
    work-on-host:
      credits: 16
      meaning: The host does the work.
      hint: Leave the data on the device, and let kernels work on it there.
    forbidden-library: 16
    crashed: 16
    timeout: 16
    wrong-result:
      credits: 13
      hint: >-
        A row of a has k elements, and a row of b or c has n. c does not start as 0.
        `warpmark run try/try_matmul.cu -- 64 96 32` shows the first wrong element.
    others: 13
    some-sizes:
      credits: 11
      meaning: The plain case works, but another is wrong, unsafe or does not end.
      hint: >-
        Round the grid and the number of tiles along k up. A thread beyond an edge must not return: it puts
        zeros into the tiles, or elements that others need.
    excess-traffic:
      credits: 8
      hint: >-
        Let a block load a tile of each matrix into shared memory, with threadIdx.x along its rows, and
        use each element for a whole row or column of threads.
    too-slow:
      credits: 8
      hint: >-
        Give each tile of c a block of its own, and launch once.
    bank-conflicts:
      credits: 3
      hint: >-
        In the inner loop, let the threads of a warp read one word or neighbouring words of a tile, or pad its rows.
    lock-step: 8
    not-tiled: 8

checks:
  # Fresh memory holds NaNs, so a read of it that matters shows in the results.
  - kind: safe-kernels
    codes: [crashed, timeout, barrier-divergence, data-race, misaligned, out-of-bounds, lock-step]
  - kind: results
    tolerance: 0
    follows_from: [no-kernel, barrier-divergence, data-race, misaligned, out-of-bounds]
  - {kind: device-work, copies: most_copies}
  - kind: kernel-profile
    case: large
    bank_conflicts: matmul_conflicts
    traffic: matmul_traffic
    time: matmul_time
  - kind: kernel-rules
    forbid: [cub, thrust, cublas, cufft]
    shared_tiles: true
    case: large
    follows_from: [no-kernel, work-on-host, excess-traffic, too-slow]
