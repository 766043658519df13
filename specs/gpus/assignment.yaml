format: 1
name: gpus
title: GPUs, from peak rates to a benchmark

answers: answers.yaml
tolerance: 1 %
least_digits: 2
simulated_data_counts: true

machines:
  cluster: cluster
  card: a40

constants:
  single: 4 B
  double: 8 B
  n: 4096
  most_threads: 1024
  block_sweep_size: 32e6
  block_sweep_repetitions: 64
  block_sweep_blocks: 2 * card.gpu.sms
  size_sweep_largest: 1e9
  size_sweep_repetitions: 32
  size_sweep_blocks: 16 * card.gpu.sms
  size_sweep_threads: 256

parts:
  - 1-peaks.yaml
  - 2-matrix-product.yaml
  - 3-kernel-on-paper.yaml
  - 4-benchmark.yaml
  - 5-block-size.yaml
  - 6-problem-size.yaml
