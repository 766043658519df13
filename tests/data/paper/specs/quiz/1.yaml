id: "1"
title: Questions
credits: 38

questions:
  - id: 1a
    kind: choice
    title: Which memory is on the chip?
    credits: 2
    options: {a: Shared memory, b: Global memory, c: "Local memory, in DRAM"}
    key: a
  - id: 1b
    kind: choice
    title: Which are faults?
    credits: 4
    options:
      crash: A process stops
      omission: A message is lost
      latency: A message is slow
      load: A process is busy
    key: [crash, omission]
  - id: 1c
    kind: sequence
    title: The prefix sums
    credits: 4
    key: "[element(values, 0), element(values, 0) + element(values, 1), total - element(values, 3), total]"
    next_row: previous + element(values, row)
  - id: 1d
    kind: table
    title: Start from ones, and add the values in each step
    credits: 12
    rows: [step 1, step 2, step 3]
    key: "[values + 1, 2 * values + 1, 3 * values + 1]"
    next_row: previous + values
  - id: 1e.route
    kind: sequence
    title: The route from 0 to 5
    credits: 3
    binary: 3
    key: [0, 1, 5]
  - id: 1e.partners
    kind: sequence
    title: The neighbours of 0
    credits: 3
    any_order: true
    key: xor(0, [1, 2, 4])
  - id: 1f
    kind: sequence
    title: Times
    credits: 2
    unit: us
    key: ts * [0.75, 1.25]
  - {id: 1g, title: The last sum less the total, credits: 2, exact: true, key: "element($1c, 3) - total"}
  - id: 1h
    kind: choice
    title: Is that zero?
    credits: 2
    options: {"yes": It is zero, "no": It is not zero}
    key_of: if_equal($1g, 0, 1, 2)
  - {id: 1i, title: An index, credits: 2, whole: true, exact: true, key: n * total + 1}
  - {id: 1j, title: A time, credits: 2, unit: us, key: ts + n * 1 B / rate}

mistakes:
  - code: global-is-off-chip
    says: Global memory is DRAM.
    gives: {1a: b}
  - code: slow-is-no-fault
    says: A slow message arrives.
    gives: {1b: latency}
  - code: exclusive-sums
    says: Each sum includes its own value.
    gives: {1c: key - values}
  - code: highest-bit-first
    says: The route corrects the lowest bit first.
    gives: {1e.route: [0, 4, 5]}
