format: 1
name: cuda-memory
title: Threads, warps and the memories of a GPU

answers: answers.yaml
tolerance: 1 %
least_digits: 2

machines:
  card: a40

# The ranges keep each known mistake apart from the right answer: no size is a multiple of its
# block, and no limit of occupancy divides evenly.
variants:
  width: {default: 1003, from: 603, to: 1803, step: 8}
  height: {default: 753, from: 401, to: 1201, step: 2}
  block_width: {default: 16, one_of: [8, 16]}
  block_height: {default: 16, one_of: [12, 16, 24]}
  block_x: {default: 20, from: 16, to: 30}
  block_y: {default: 7, from: 2, to: 15}
  thread_x: {default: 5, from: 1, to: 7}
  thread_y: {default: 7, from: 5, to: 11, step: 2}
  period: {default: 8, one_of: [4, 8, 16]}
  then_length: {default: 60, from: 40, to: 90, step: 5}
  else_length: {default: 20, from: 10, to: 28, step: 2}

  threads: {default: 256, one_of: [128, 256, 384]}
  registers: {default: 48, one_of: [48, 56, 72, 80, 96]}
  shared: {default: 20 KiB, one_of: [10 KiB, 12 KiB, 14 KiB, 16 KiB, 20 KiB, 25 KiB]}
  few_threads: {default: 32, one_of: [32, 64]}

  shift: {default: 3, from: 1, to: 23, step: 2}
  stride: {default: 3, one_of: [3, 5, 6, 7]}
  members: {default: 10, one_of: [10, 12, 14]}
  bank_stride: {default: 12, one_of: [6, 10, 12, 20, 24, 28]}
  repeats: {default: 4, one_of: [2, 4, 8]}
  pitch: {default: 16, one_of: [16, 20, 24]}

  peak: {default: 32 TFLOP/s, from: 18 TFLOP/s, to: 40 TFLOP/s, step: 2 TFLOP/s}
  bandwidth: {default: 800 GB/s, from: 600 GB/s, to: 950 GB/s, step: 50 GB/s}
  tile: {default: 16, one_of: [12, 16, 24, 32]}
  side: {default: 8000, from: 5000, to: 15000, step: 500}

constants:
  float: 4 B
  warp: 32
  lanes: range(0, warp - 1)
  registers_per_sm: 65536
  reserved_shared: 1 KiB

  # The case on which each program's counters and time are judged, and their limits.
  # docs/course/cuda-memory.md has the solutions on either side of each.
  transpose_rows: 768
  transpose_columns: 1024
  transpose_sectors: 1.25
  transpose_conflicts: 2
  transpose_traffic: 1.5
  transpose_time: 10

  reduce_size: 2^20
  reduce_sectors: 3
  reduce_traffic: 2.5
  reduce_time: 25

  scan_size: 2^19
  scan_sectors: 3
  scan_traffic: 4
  scan_time: 10

  matmul_m: 512
  matmul_n: 384
  matmul_k: 64
  matmul_conflicts: 6
  matmul_traffic: 3
  matmul_time: 15

  # Enough for the sums of blocks to go to the host and back, and too little for the data.
  most_copies: 1.4

parts:
  - 1-threads.yaml
  - 2-occupancy.yaml
  - 3-sectors-and-banks.yaml
  - 4-roofline.yaml
  - 5-transpose.yaml
  - 6-reduction.yaml
  - 7-prefix-sum.yaml
  - 8-matrix-product.yaml
