format: 1
name: fast-matmul
title: A matrix product, from naive to tensor cores

answers: answers.yaml
tolerance: 1 %
least_digits: 2

machines:
  card: h200

# No register tile is square, so that rows and columns cannot stand for each other.
variants:
  side: {default: 6000, from: 3000, to: 9000, step: 500}
  peak: {default: 60 TFLOP/s, from: 40 TFLOP/s, to: 70 TFLOP/s, step: 5 TFLOP/s}
  rows: {default: 4, one_of: [3, 4, 5]}
  columns: {default: 8, one_of: [6, 7, 8]}
  tile: {default: 96, one_of: [48, 80, 96, 160, 192]}

constants:
  half: 2 B
  fmas_per_cycle: 128
  words_per_cycle: 32

  # The timed cases fill the card, and are the same on the virtual GPU and on a real one.
  timed_side: 2048
  float_depth: 256
  half_depth: 1024
  least_reuse: 8

  # Each limit is a multiple of cuBLAS's time. docs/course/fast-matmul.md has the solutions between them.
  coalesced_limit: 15
  columns_limit: 3.6
  registers_limit: 1.85
  fragments_limit: 29
  staged_limit: 11.3
  pipelined_limit: 3.7

parts:
  - 1-reuse.yaml
  - 2-floats.yaml
  - 3-halves.yaml
