id: "3"
title: A 2-D kernel on paper
credits: 8

assumptions:
  # Two loads and a store; or the loads alone, the row's factor too, or one access at a time.
  - id: 3a.bytes_per_thread
    unit: B
    readings: [3 * single, 2 * single, 4 * single, single]

questions:
  - id: 3a.bytes_in_flight
    title: Bytes in flight that saturate DRAM
    credits: 2
    unit: B
    whole: true
    key: bytes_in_flight(cluster)
    hint: By Little's law it is the latency in seconds times the bandwidth.
  - id: 3a.threads
    title: Threads that saturate DRAM
    credits: 2
    whole: true
    key: threads_to_saturate($3a.bytes_in_flight, bytes_per_thread)
    rounded_up: {step: 32, most: most_threads}
    hint: Divide the bytes in flight by those that one thread has under way.

mistakes:
  - code: cpu-clock-on-gpu
    says: The latency is in cycles of the GPU's clock.
    gives:
      3a.bytes_in_flight: key * cluster.gpu.clock / cluster.cpu.clock
  - code: cycles-as-nanoseconds
    says: The latency is in cycles. Divide it by the clock to get seconds.
    gives:
      3a.bytes_in_flight: key * cluster.gpu.clock / 1 GHz

checks:
  - kind: block-shape
    id: 3b.block
    title: The block shape with the least L2 traffic
    credits: 4
    most_threads: most_threads
    cost: row_kernel_sectors(x, y, 2, single)
    partly_right: {least_width: 128, credits: 2}
    hint: >-
      The matrices cost the same for any shape that is a whole number of sectors wide.
      Count the sectors of row factors that a block fetches for the elements it updates.
