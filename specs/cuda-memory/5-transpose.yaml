id: "5"
title: A transpose
credits: 16

program:
  machine: card
  files: [transpose.cu]
  harness: [harness/transpose_main.cpp, harness/inputs.hpp]
  arguments: [rows, columns]
  limits: {cpu_time: 10 s, instructions: 1e8}

  cases:
    - name: plain
      arguments: {rows: 128, columns: 256}
    - name: one element
      arguments: {rows: 1, columns: 1}
      failures_count_as: some-sizes
    - name: one row
      arguments: {rows: 1, columns: {from: 67, to: 127, step: 2}}
      failures_count_as: some-sizes
    - name: a few columns
      arguments: {rows: 192, columns: {from: 4, to: 28, step: 8}}
      failures_count_as: some-sizes
    - name: no whole tiles
      arguments: {rows: {from: 259, to: 319, step: 4}, columns: {from: 131, to: 191, step: 4}}
      failures_count_as: some-sizes
    - name: large
      arguments: {rows: transpose_rows, columns: transpose_columns}
      failures_count_as: some-sizes
    # Thin matrices have many tiles for their size, so a fixed grid has to go round its loop. The
    # tall one stays within the 65535 blocks that a grid has in y.
    - name: more than 8192 tiles in a row
      arguments: {rows: 2, columns: {from: 262211, to: 262271, step: 4}}
      failures_count_as: some-sizes
    - name: more than 2000 tiles in a column
      arguments: {rows: {from: 65411, to: 65471, step: 4}, columns: 2}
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
        The result has `columns` rows of `rows` elements. A tile moves to the mirrored place, and is mirrored
        itself. `warpmark run try/try_transpose.cu -- 64 96` shows the first wrong element.
    others: 13
    some-sizes:
      credits: 11
      meaning: The plain case works, but another is wrong, unsafe or does not end.
      hint: >-
        Round the grid up. Guard the load and the store each with its own coordinates: a thread that has
        nothing to load may still have something to store.
    uncoalesced:
      credits: 8
      hint: >-
        Let threadIdx.x run along a row in the load and in the store, and turn the tile round in shared memory.
    excess-traffic:
      credits: 8
      hint: >-
        Read and write each element once, with whole warps.
    too-slow:
      credits: 8
      hint: >-
        Give each tile a block of its own, and launch once.
    bank-conflicts:
      credits: 3
      hint: >-
        The elements of a column lie a row apart. Choose the length of a row so that they fall into different banks.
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
    sectors: transpose_sectors
    bank_conflicts: transpose_conflicts
    traffic: transpose_traffic
    time: transpose_time
  - {kind: kernel-rules, forbid: [cub, thrust, cublas, cufft]}
