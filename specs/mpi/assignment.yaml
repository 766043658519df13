format: 1
name: mpi
title: Message passing on a hypercube

answers: answers.yaml
tolerance: 1 %
least_digits: 3

variants:
  # Part 1. The bits in which the target differs are three or four.
  node: {default: 22, from: 0, to: 31, step: 1}
  target_bits: {default: 27, one_of: [11, 13, 19, 21, 22, 25, 26, 15, 23, 27, 29, 30]}
  dimensions: {default: 7, from: 6, to: 10, step: 1}
  # Part 2. The leaf's bits have no mirror symmetry, so that the order of dimensions matters.
  source: {default: 6, from: 1, to: 15, step: 1}
  leaf_bits: {default: 10, one_of: [3, 5, 7, 10, 12, 14]}
  # Part 3
  ts: {default: 20 us, one_of: [12 us, 15 us, 20 us, 25 us, 30 us]}
  tw: {default: 8 ns, one_of: [5 ns, 6 ns, 8 ns, 10 ns]}
  m: {default: 5000, from: 3500, to: 8500, step: 500}
  # Part 4
  values: {default: [3, 1, 4, 6, 2, 7, 9, 5], count: 8, from: 1, to: 9, distinct: true}

constants:
  target: xor(node, target_bits)
  leaf: xor(source, leaf_bits)
  nodes: 2 ^ dimensions
  # Part 3's stencil
  inner_time: 1.5 * (ts + tw * m)
  edge_time: 10 us
  # What the programs may use beyond their algorithms' needs, for headers and the like.
  message_factor: 2
  spare_bytes: 32 B
  least_overlap: 80 %

parts:
  - 1-labels.yaml
  - 2-recursive-doubling.yaml
  - 3-cost.yaml
  - 4-prefix-sum-on-paper.yaml
  - 5-broadcast.yaml
  - 6-prefix-sum.yaml
  - 7-odd-even-sort.yaml
  - 8-overlap.yaml
