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
    sustained: 1300 GB/s
    round_trip: 630 ns
    knee: 2.0
    split_line_cost: 1.1
  l2:
    size: 20 MiB  # of 40: each half of the chip keeps its own copy of what it reads
    sustained: 3200 GB/s
    round_trip: 350 ns
    knee: 1.4
  launch:
    call: 7.4 us  # of a queue that includes the first launch
    start: 2 us
    block: 80 ns
    turnover: 200 ns
link:
  bandwidth: 31.5 GB/s
  latency: 6 us
  pinned: 26.5 GB/s
  pageable_upload: 11 GB/s
  pageable_download: 12 GB/s
