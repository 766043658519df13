id: "5"
title: Bandwidth against block size
credits: 12

table:
  file: block_size.csv
  title: Kernel bandwidth against block size
  x: {name: threads, label: Threads a block, also_called: [blocksize, block, tpb]}
  columns:
    - name: kernel
      label: Kernel
      unit: GB/s
      also_called: [compute, bandwidth, bandbreite, bw]
      section: compute
      limit: card.gpu.dram.bandwidth
      limit_label: DRAM limit
  sweep:
    part: "4"
    arguments: {size: block_sweep_size, repetitions: block_sweep_repetitions, blocks: block_sweep_blocks}
    values: [8, 16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 384, 512, 640, 768, 896, most_threads]

questions:
  - id: 5.block_size
    title: The least block size that saturates
    credits: 4
    whole: true
    key: first_reaching(kernel, 95 %)
    also:
      - from: crossing(kernel, 90 %)
        to: first_reaching(kernel, 98 %)
    hint: Read it from your own data, where the curve first comes close to the level at which it ends.
  - id: 5.threads
    title: The threads that this makes in all
    credits: 2
    whole: true
    key: block_sweep_blocks * $5.block_size
    hint: Multiply your block size by the number of blocks.

checks:
  - kind: data-series
    credits: 4
    least_points: 6
    most_x: most_threads
    # Some point lies below this share of the plateau, and the curve gets to the plateau.
    knee: {column: kernel, share: 90 %}
    # No thread keeps more than 512 B under way for less than the DRAM latency.
    possible:
      kernel: >-
        min(card.gpu.dram.bandwidth,
            block_sweep_blocks * threads * 512 B / (card.gpu.dram.latency / card.gpu.clock))
    usual: {column: kernel, least_share_of_limit: 60 %}
    other_machines: {card: [a100, h100]}
    excused_by:
      part: "4"
      codes: [no-grid-stride, wrong-result, timer-not-synchronized, transfer-in-timed-region, missing-transfer,
              launch-config-ignored, repetitions-wrong, wrong-precision, bandwidth-wrong]
  - kind: plot
    credits: 2
    also_called: [block, thread, "5"]
