# Data sheet figures, and a fit to the measurements published with RRZE-HPC/gpu-benches.
# No A40 was at hand. The link's figures are an A100's on PCIe 4.0; the pageable ones are estimates.
format: 1
name: NVIDIA A40

gpu:
  architecture: 86
  sms: 84
  subpartitions: 4
  clock: 1.74 GHz
  fmas_per_cycle:
    single: 32
    double: 0.5
  per_sm:
    threads: 1536
    blocks: 16
    shared: 100 KiB
  dram:
    size: 45403 MiB
    bus: 48 B
    bandwidth: 696 GB/s
    latency: 556 cycles
    sustained: 660 GB/s
    round_trip: 520 ns
    knee: 4.4
  l2:
    size: 6 MiB
    sustained: 3100 GB/s
    round_trip: 335 ns
    knee: 1.9
  launch:
    call: 2.1 us
    start: 1.7 us
    block: 68 ns
    turnover: 215 ns
link:
  bandwidth: 31.5 GB/s
  latency: 6 us
  pinned: 26.4 GB/s
  pageable_upload: 11 GB/s
  pageable_download: 12 GB/s
