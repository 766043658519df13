id: "7"
title: A prefix sum
credits: 16

program:
  machine: card
  files: [scan.cu]
  harness: [harness/scan_main.cpp, harness/inputs.hpp]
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
      arguments: {n: {from: 66001, to: 70001, step: 2}, calls: 1}
      failures_count_as: some-sizes
    - name: large
      arguments: {n: scan_size, calls: 1}
      failures_count_as: some-sizes
    # More than two levels of blocks can take, even with 1024 threads and two elements for each.
    - name: three levels
      arguments: {n: {from: 4200001, to: 4210001, step: 2}, calls: 1}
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
        out[i] includes in[i], and the totals of all blocks before its own.
        `warpmark run try/try_scan.cu -- 8192` shows the first wrong element.
    others: 13
    some-sizes:
      credits: 10
      meaning: The plain case works, but another is wrong, unsafe or does not end.
      hint: >-
        Threads beyond the end count as 0, and still come to the barriers. The totals of the blocks may be more
        than one block can scan. Reset whatever a call leaves behind. A thread that adds up its whole
        prefix by itself does not end in time.
    uncoalesced:
      credits: 8
      hint: >-
        Load and store with neighbouring threads on neighbouring elements. If a thread is to work on a
        longer run, hand it over in shared memory.
    excess-traffic:
      credits: 8
      hint: >-
        Take the steps of the scan in shared memory or with shuffles, so that each element passes
        through global memory twice at most.
    too-slow:
      credits: 8
      hint: >-
        Scan all blocks at the same time, then their totals, and then add those to the blocks.
    lock-step: 8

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
    sectors: scan_sectors
    traffic: scan_traffic
    time: scan_time
  - {kind: kernel-rules, forbid: [cub, thrust, cublas, cufft]}
