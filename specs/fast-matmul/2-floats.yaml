id: "2"
title: Floats
credits: 24

program:
  machine: card
  files: [sgemm.cu]
  reference: {files: [sgemm_by_cublas.cu]}
  harness: [harness/sgemm_main.cpp, harness/product.hpp]
  arguments: [m, n, k]
  limits: {cpu_time: 10 s, instructions: 2e9, output: 20 MB}
  cases:
    - name: plain
      arguments: {m: 256, n: 128, k: 64}
    - name: one element
      arguments: {m: 1, n: 1, k: 1}
    - name: no whole tiles
      arguments: {m: {from: 131, to: 159, step: 2}, n: {from: 259, to: 287, step: 2}, k: {from: 67, to: 79, step: 2}}
    - name: timed
      arguments: {m: timed_side, n: timed_side, k: float_depth}

checks:
  - kind: safe-kernels
  # Any order of summation in floats passes, and factors that are cut to tf32 do not.
  - {kind: results, tolerance: 0, absolute: 1e-6 * k, columns: n}
  - {kind: uses, forbid: {libraries: [cublas]}}
  - kind: assert
    id: tiles
    case: timed
    credits: 4
    holds: load_sectors * 32 B * least_reuse <= 2 * m * n * k * 4 B
    message: Use each value that is loaded from global memory for many results.
  - kind: speed
    case: timed
    measure: kernels
    against: cuBLAS
    credits: 20
    tiers:
      - {limit: registers_limit, credits: 20}
      - {limit: columns_limit, credits: 12}
      - {limit: coalesced_limit, credits: 4}
