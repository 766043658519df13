# The 40 GB card: data sheet figures, and a fit to published measurements. None was at hand.
format: 1
name: NVIDIA A100 40GB

gpu:
  architecture: 80
  sms: 108
  subpartitions: 4
  clock: 1.41 GHz
  fmas_per_cycle:
    single: 16
    double: 8
  per_sm:
    threads: 2048
    blocks: 32
    shared: 164 KiB
  dram:
    size: 40 GiB
    bus: 640 B
    bandwidth: 1555 GB/s
    latency: 552 cycles
    sustained: 1310 GB/s
    round_trip: 590 ns
    knee: 2.4
    split_line_cost: 0.9
  l2:
    size: 20 MiB  # of 40: each half of the chip keeps its own copy of what it reads
    sustained: 4200 GB/s
    round_trip: 300 ns
    knee: 2
  launch:
    call: 3 us
    start: 2 us
    block: 80 ns
    turnover: 200 ns
link:
  bandwidth: 31.5 GB/s
  latency: 6 us
  pinned: 26.5 GB/s
  pageable_upload: 11 GB/s
  pageable_download: 12 GB/s
