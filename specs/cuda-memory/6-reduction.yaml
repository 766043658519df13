id: "6"
title: A reduction
credits: 12

program:
  machine: card
  files: [reduce.cu]
  harness: [harness/reduce_main.cpp, harness/inputs.hpp]
  arguments: [n, calls]
  limits: {cpu_time: 10 s, instructions: 1e8}

  cases:
    - name: plain
      arguments: {n: 8192, calls: 1}
    - name: one element
      arguments: {n: 1, calls: 1}
      failures_count_as: some-sizes
    - name: less than a warp
      arguments: {n: {from: 3, to: 31, step: 2}, calls: 1}
      failures_count_as: some-sizes
    - name: one more than a power of two
      arguments: {n: 2049, calls: 1}
      failures_count_as: some-sizes
    - name: two calls
      arguments: {n: {from: 2501, to: 3501, step: 2}, calls: 2}
      failures_count_as: some-sizes
    - name: no whole blocks
      arguments: {n: {from: 270001, to: 290001, step: 2}, calls: 1}
      failures_count_as: some-sizes
    - name: large
      arguments: {n: reduce_size, calls: 1}
      failures_count_as: some-sizes
    # More than two levels of blocks can take, even with 1024 threads and two elements for each.
    - name: three levels
      arguments: {n: {from: 4200001, to: 4210001, step: 2}, calls: 1}
      failures_count_as: some-sizes

  # No wrong program keeps more than the slowest right one.
  deductions:
    no-kernel: 12
    work-on-host:
      credits: 12
      meaning: The host does the work.
      hint: Leave the data on the device, and let kernels work on it there.
    forbidden-library: 12
    crashed: 12
    timeout: 12
    wrong-result:
      credits: 10
      hint: >-
        The sum does not start as 0, and all blocks have to add to it.
        `warpmark run try/try_reduce.cu -- 8192` compares it with the right one.
    others: 10
    some-sizes:
      credits: 8
      meaning: The plain case works, but another is wrong, unsafe or does not end.
      hint: >-
        Threads beyond the end add 0, and still come to the barriers. The sums of the blocks may be more than
        one block can take, and an odd number. Reset whatever a call leaves behind.
    uncoalesced:
      credits: 6
      hint: >-
        Let neighbouring threads read neighbouring elements, and let each step on by the size of the block or the grid.
    excess-traffic:
      credits: 6
      hint: >-
        Read each element once. Add within a block through shared memory or shuffles, and write one sum for it.
    too-slow:
      credits: 6
      hint: >-
        Use enough blocks for all SMs, and add within a warp or a block before any atomic on the total.
    lock-step: 6
    no-tree: 6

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
    sectors: reduce_sectors
    traffic: reduce_traffic
    time: reduce_time
  - kind: kernel-rules
    forbid: [cub, thrust, cublas, cufft]
    tree: true
    case: large
    follows_from: [no-kernel, work-on-host, uncoalesced, excess-traffic, too-slow]
