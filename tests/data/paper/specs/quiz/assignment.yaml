format: 1
name: quiz
title: Every kind of question
tolerance: 1 %
least_digits: 2

variants:
  n: {default: 4096, from: 1024, to: 8192, step: 1024}
  ts: {default: 2 us, one_of: [1 us, 2 us, 5 us]}
  rate: {default: 10 GB/s, from: 5 GB/s, to: 50 GB/s, step: 5 GB/s}
  values: {default: [3, 1, 4, 2], count: 4, from: 1, to: 9, distinct: true}

constants:
  total: sum(values)

parts: [1.yaml]
