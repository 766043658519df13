id: "6"
title: Bandwidth against problem size
credits: 18

table:
  file: problem_size.csv
  title: Bandwidth against problem size
  x: {name: size, label: Elements, logarithmic: true, also_called: [elements, "n", length]}
  columns:
    - name: kernel
      label: Kernel
      unit: GB/s
      also_called: [compute]
      section: compute
      limit: card.gpu.dram.bandwidth
      limit_label: DRAM limit
    - name: d2h
      label: Device to host
      unit: GB/s
      also_called: [dtoh, devicetohost, download, transfer]
      section: download
      limit: card.link.bandwidth
      limit_label: PCIe limit
  sweep:
    part: "4"
    arguments: {repetitions: size_sweep_repetitions, blocks: size_sweep_blocks, threads: size_sweep_threads}
    values: [1, 10, 100, 1e3, 1e4, 3e4, 1e5, 2e5, 3e5, 5e5, 7e5, 1e6, 1.5e6, 2e6, 3e6, 5e6, 1e7, 3e7, 1e8,
             size_sweep_largest]

questions:
  - id: 6.kernel_max
    title: The kernel's highest bandwidth
    credits: 2
    unit: GB/s
    # The peak while the array fits in L2, or the plateau beyond it.
    key: plateau_high(kernel)
    also:
      - maximum(kernel)
      - from: plateau_low(kernel)
        to: plateau_high(kernel)
    hint: Read it from your own data. The peak in L2 and the plateau for large arrays both count.
  - id: 6.transfer_max
    title: The highest bandwidth from device to host
    credits: 2
    unit: GB/s
    key: maximum(d2h)
    also:
      - from: plateau_low(d2h)
        to: plateau_high(d2h)
    hint: Read it from your own data.
  - id: 6.kernel_peak
    title: The theoretical limit of the kernel
    credits: 1
    unit: GB/s
    key: card.gpu.dram.bandwidth
    hint: Look up the DRAM bandwidth of the card that you measured on.
  - id: 6.transfer_peak
    title: The theoretical limit of the transfer
    credits: 1
    unit: GB/s
    key: card.link.bandwidth
    hint: Look up the bandwidth of the card's PCIe link, in one direction.
  - id: 6.kernel_fraction
    title: The kernel's maximum as a share of its limit
    credits: 1
    unit: "%"
    key: $6.kernel_max / $6.kernel_peak
    hint: Divide your maximum by your limit.
  - id: 6.transfer_fraction
    title: The transfer's maximum as a share of its limit
    credits: 1
    unit: "%"
    key: $6.transfer_max / $6.transfer_peak
    hint: Divide your maximum by your limit.

mistakes:
  - code: wrong-gpu
    says: The card that you measure on is not the GPU of part 1.
    gives:
      6.kernel_peak: cluster.gpu.dram.bandwidth
  - code: both-directions-added
    says: A copy uses one direction of the link only.
    gives:
      6.transfer_peak: [key * 2, 2 * cluster.link.bandwidth]

checks:
  - kind: data-series
    credits: 8
    least_points: 8
    decades: {least: 8, from: 1, to: size_sweep_largest}
    # L2 still helps at twice its size. No launch and no copy takes less than half a microsecond.
    possible:
      kernel: >-
        min(if_below(size * double, 2 * card.gpu.l2.size, 2 * card.gpu.l2.sustained, card.gpu.dram.bandwidth),
            2 * size * double / 0.5 us)
      d2h: min(1.02 * card.link.bandwidth, size * double / 0.5 us)
    usual: {column: kernel, least_share_of_limit: 60 %}
    other_machines: {card: [a100, h100]}
    excused_by:
      part: "4"
      codes: [no-grid-stride, wrong-result, timer-not-synchronized, transfer-in-timed-region, missing-transfer,
              launch-config-ignored, repetitions-wrong, wrong-precision, bandwidth-wrong, index-overflow]
      codes_for_the_end: [index-overflow]
  - kind: plot
    credits: 2
    also_called: [problem, size, "6"]
