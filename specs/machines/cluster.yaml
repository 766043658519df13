# The invented cluster of the paper exercises. It has too few figures to run programs on.
format: 1
name: the exercise cluster

nodes: 192
node:
  cpus: 2
  gpus: 4
  links: 2  # they work at the same time
cpu:
  cores: 64
  clock: 2.4 GHz
  vector_width: 64 B
  fmas_per_cycle: 1  # vector FMAs a core
gpu:
  sms: 168
  subpartitions: 4
  clock: 1.5 GHz
  fmas_per_cycle:  # a subpartition
    single: 16
    double: 1
  dram:
    latency: 800 cycles
    bandwidth: 900 GB/s
link:
  bandwidth: 32 GB/s  # in each direction
