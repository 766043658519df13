# The SXM card with HBM3: data sheet figures, and a fit to tests/data/h100-scale.csv.
format: 1
name: NVIDIA H100 80GB HBM3

gpu:
  architecture: 90
  sms: 132
  subpartitions: 4
  clock: 1.98 GHz
  fmas_per_cycle:
    single: 32
    double: 16
  per_sm:
    threads: 2048
    blocks: 32
    shared: 228 KiB
  dram:
    size: 80 GB
    bus: 640 B
    bandwidth: 3352 GB/s
    latency: 620 cycles
    sustained: 3030 GB/s
    round_trip: 375 ns
    knee: 1.7
  l2:
    size: 25 MiB  # of 50: each half of the chip keeps its own copy of what it reads
    sustained: 5500 GB/s
    round_trip: 200 ns
    knee: 2
    atomic: 0.7 ns
  launch:
    call: 4.1 us
    start: 2.2 us
    block: 80 ns
    turnover: 200 ns
link:
  bandwidth: 63 GB/s
  latency: 5 us
  pinned: 54 GB/s
  pageable_upload: 7 GB/s
  pageable_download: 12.5 GB/s
