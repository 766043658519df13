format: 1
name: distributed
title: Distributed systems, from logical time to causal broadcast

tolerance: 1 %
least_digits: 2

variants:
  history_seed: {default: 1, from: 1, to: 1e9}
  asked_pairs: {default: [2, 0, 1, 3], count: 4, from: 0, to: 4, distinct: true}
  delivered: {default: [2, 4, 1], count: 3, from: 1, to: 6}
  arrival_order: {default: [3, 0, 4, 2, 1], count: 5, from: 0, to: 4, distinct: true}
  faults: {default: 3, from: 2, to: 7}
  # Multiples of six, so that n / 2 and n / 3 are wrong.
  servers: {default: 12, from: 12, to: 42, step: 6}
  loss_rate: {default: 20 %, from: 10 %, to: 40 %, step: 5 %}
  replicas: {default: 7, from: 7, to: 11}
  write_quorum: {default: 5, from: 5, to: 6}
  requests: {default: 200, from: 100, to: 500, step: 50}
  round_trip: {default: 40 ms, from: 20 ms, to: 80 ms, step: 10 ms}
  record_size: {default: 50 kB, one_of: [50 kB, 80 kB, 100 kB]}

constants:
  history: generated_history(history_seed)
  pairs: telling_pairs(history)
  first_pair: element(pairs, element(asked_pairs, 0))
  second_pair: element(pairs, element(asked_pairs, 1))
  third_pair: element(pairs, element(asked_pairs, 2))
  fourth_pair: element(pairs, element(asked_pairs, 3))
  focus: middling_event(history)
  # A sender, and its stamp less `delivered`. Two are due; one lacks a cause, one skips, one is old.
  offsets: [[0, 1, 0, 0], [1, -1, 1, 0], [2, 1, 0, 1], [1, 0, 2, 0], [2, -1, -1, 0]]
  base: joined([0], delivered)
  waiting:
    - base + element(offsets, element(arrival_order, 0))
    - base + element(offsets, element(arrival_order, 1))
    - base + element(offsets, element(arrival_order, 2))
    - base + element(offsets, element(arrival_order, 3))
    - base + element(offsets, element(arrival_order, 4))
  bandwidth: 10 MB/s

  # Of part 5, in ticks.
  longest_delay: 10
  last_fault: 600
  last_tick: 3600
  silence: 300
  packets_a_message: 6

parts:
  - 1-logical-time.yaml
  - 2-faults.yaml
  - 3-consistency.yaml
  - 4-vector-clock.yaml
  - 5-causal-broadcast.yaml
