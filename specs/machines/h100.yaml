# Written by `warpmark calibrate`.
# NVIDIA H100 80GB HBM3, CUDA 13.0, driver 580.178.04, 2026-12-25.
# Each figure is read from the driver, measured, or fitted to measured curves. The timing
# model is off the curves of bandwidth against threads by 1.4% in the median, and 4.9% at worst.
format: 1
name: 'NVIDIA H100 80GB HBM3'

gpu:
  architecture: 90              # read
  sms: 132                      # read
  subpartitions: 4              # as on every card from sm_70 on
  clock: 1.97 GHz               # measured under load
  fmas_per_cycle:
    single: 32                  # measured: 66 TFLOP/s
    double: 16                  # measured: 33.4 TFLOP/s
  per_sm:
    threads: 2048               # read
    blocks: 32                  # read
    shared: 228 KiB             # read
  dram:
    size: 81079 MiB             # read
    bus: 640 B                  # read
    bandwidth: 3352 GB/s        # read: twice the memory's clock times the bus
    latency: 679 cycles         # measured
    sustained: 3044 GB/s        # fitted
    round_trip: 393 ns          # fitted
    knee: 1.85                  # fitted
  l2:
    size: 25 MiB                # fitted: what stays in its 50 MiB
    latency: 276 cycles         # measured
    sustained: 5960 GB/s        # fitted
    round_trip: 189 ns          # fitted
    knee: 3.29                  # fitted
    atomic: 0.733 ns            # measured
  launch:
    call: 3.89 us               # measured
    start: 1.95 us              # measured
    block: 79.4 ns              # measured
    turnover: 179 ns            # measured
link:
  bandwidth: 63 GB/s            # read: PCIe's generation and lanes
  latency: 3.86 us              # measured
  pinned: 54.5 GB/s             # measured: 54.5 GB/s up, 54.5 GB/s down
  pageable_upload: 8.16 GB/s    # measured
  pageable_download: 13.1 GB/s  # measured
