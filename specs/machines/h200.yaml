# Written by `warpmark calibrate`.
# NVIDIA H200, CUDA 13.0, driver 580.178.04, 2027-01-01.
# Each figure is read from the driver, measured, or fitted to measured curves. The timing
# model is off the curves of bandwidth against threads by 1.4% in the median, and 4.3% at worst.
format: 1
name: 'NVIDIA H200'

gpu:
  architecture: 90              # read
  sms: 132                      # read
  subpartitions: 4              # as on every card from sm_70 on
  clock: 1.98 GHz               # measured under load
  fmas_per_cycle:
    single: 32                  # measured: 66.1 TFLOP/s
    double: 16                  # measured: 33.4 TFLOP/s
  per_sm:
    threads: 2048               # read
    blocks: 32                  # read
    shared: 228 KiB             # read
  dram:
    size: 143156 MiB            # read
    bus: 752 B                  # read
    bandwidth: 4814 GB/s        # read: twice the memory's clock times the bus
    latency: 658 cycles         # measured
    sustained: 4268 GB/s        # fitted
    round_trip: 371 ns          # fitted
    knee: 1.85                  # fitted
  l2:
    size: 26.25 MiB             # fitted: what stays in its 60 MiB
    latency: 281 cycles         # measured
    sustained: 7195 GB/s        # fitted
    round_trip: 187 ns          # fitted
    knee: 3.05                  # fitted
    atomic: 0.733 ns            # measured
  launch:
    call: 3.73 us               # measured
    start: 1.61 us              # measured
    block: 79.1 ns              # measured
    turnover: 178 ns            # measured
link:
  bandwidth: 63 GB/s            # read: PCIe's generation and lanes
  latency: 3.83 us              # measured
  pinned: 55.3 GB/s             # measured: 55.3 GB/s up, 55.3 GB/s down
  pageable_upload: 7.46 GB/s    # measured
  pageable_download: 12.2 GB/s  # measured
