id: "3"
title: Halves, on tensor cores
credits: 20

program:
  machine: card
  files: [hgemm.cu]
  reference: {files: [hgemm_by_cublas.cu]}
  harness: [harness/hgemm_main.cpp, harness/product.hpp]
  arguments: [m, n, k]
  limits: {cpu_time: 10 s, instructions: 2e9, output: 20 MB}
  cases:
    - name: one tile
      arguments: {m: 128, n: 128, k: 128}
    - name: no two sides alike
      arguments: {m: 256, n: {from: 384, to: 512, step: 128}, k: {from: 640, to: 896, step: 128}}
    - name: timed
      arguments: {m: timed_side, n: timed_side, k: half_depth}

checks:
  - kind: safe-kernels
  # Sums in floats pass, and sums in halves do not.
  - {kind: results, tolerance: 0, absolute: 2e-6 * k, columns: n}
  - {kind: uses, forbid: {libraries: [cublas]}}
  - kind: speed
    case: timed
    measure: kernels
    against: cuBLAS
    credits: 20
    tiers:
      - {limit: pipelined_limit, credits: 20}
      - {limit: staged_limit, credits: 12}
      - {limit: fragments_limit, credits: 6}
