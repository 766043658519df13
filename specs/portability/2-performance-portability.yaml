id: "2"
title: Performance portability
credits: 16

questions:
  - id: 2a.bytes
    title: The least memory traffic of a step
    credits: 1
    unit: GB
    key: 2 * big_plate * cell
    hint: With perfect caches each cell is read once and written once.
  - id: 2a.least_time
    kind: sequence
    title: The least time of a step on each platform
    credits: 3
    unit: ms
    rows: &platforms [CPU, GPU A, GPU B]
    key: $2a.bytes / bandwidths
    hint: Divide the traffic by each platform's bandwidth.
  - id: 2b.efficiency
    kind: sequence
    title: The SYCL program's architectural efficiency
    credits: 3
    unit: "%"
    rows: *platforms
    key: efficiencies($2a.least_time, [sycl_cpu, sycl_a, sycl_b])
    hint: It is the least time that the hardware allows, over the time taken.
  - id: 2b.portability
    title: Its performance portability, by architectural efficiency
    credits: 2
    unit: "%"
    key: performance_portability($2b.efficiency)
    hint: Take the harmonic mean of the efficiencies.
  - id: 2c.efficiency
    kind: sequence
    title: The SYCL program's application efficiency
    credits: 3
    unit: "%"
    rows: *platforms
    key: efficiencies([native_cpu, native_a, native_b], [sycl_cpu, sycl_a, sycl_b])
    hint: It is the best time known on that platform, over the time taken.
  - id: 2c.portability
    title: Its performance portability, by application efficiency
    credits: 2
    unit: "%"
    key: performance_portability($2c.efficiency)
    hint: Take the harmonic mean of the efficiencies.
  - id: 2d
    kind: choice
    title: The CUDA program's performance portability
    credits: 1
    options:
      zero: It is 0
      third: It is a third
      full: It is 100 %
      undefined: It is not defined
    key: zero
    hint: Look at what the definition says of a platform on which the program does not run.
  - id: 2e
    kind: choice
    title: The platform on which a gain helps most
    credits: 1
    options: {cpu: The CPU, a: GPU A, b: GPU B}
    key_of: position_of_min($2c.efficiency)
    hint: A harmonic mean is ruled by its smallest term.

mistakes:
  - code: one-way-traffic
    says: Each cell is written as well as read.
    gives: {2a.bytes: key / 2}
  - code: neighbours-counted
    says: A cell's neighbours come from the cache; the least traffic has each cell once each way.
    gives: {2a.bytes: key * 3}
  - code: arithmetic-mean
    says: That is the arithmetic mean. The harmonic mean is the count over the sum of the reciprocals.
    gives:
      2b.portability: sum($2b.efficiency) / 3
      2c.portability: sum($2c.efficiency) / 3
  - code: efficiency-inverted
    says: The better time goes on top, so that no efficiency is above 100 %.
    gives:
      2b.efficiency: 1 / key
      2c.efficiency: 1 / key
