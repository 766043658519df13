# yaml-language-server: $schema=schema.json
format: 1
name: skeleton
title: Distances between points
machines: {card: a40}

parts:
  - id: 1
    title: All pairs
    credits: 10
    program:
      machine: card
      files: [distances.cu]
      # The whole call is timed, with its copies.
      call:
        function: distances
        parameters:
          - {name: n, type: int, value: n}
          - {name: d, type: int, value: d}
          - {name: points, type: float, count: n * d, from: -1, to: 1}
          - {name: result, type: float, count: n * n, output: true}
      arguments: [n, d]
      groups: {right results: 4}
      cases:
        - {name: tiny, arguments: {n: 3, d: 2}, group: right results}
        - {name: odd, arguments: {n: {from: 33, to: 47}, d: {from: 5, to: 15}}, group: right results}
        - {name: timed, arguments: {n: 192, d: 256}, on_a_card: {n: 2000, d: 4000}, group: right results}
    checks:
      - kind: safe-kernels
      - {kind: results, tolerance: 1e-6 * sqrt(d), absolute: 1e-6, columns: n}
      - kind: speed
        case: timed
        credits: 5
        # A limit may also be a time, or a rate if the check has the case's `work`.
        tiers: [{limit: 1.3, credits: 5}, {limit: 3, credits: 3}, {limit: 10, credits: 1}]
      - kind: assert
        id: copies
        credits: 1
        holds: copied <= 4 B * (n * d + n * n)
        message: Copy the points once, and the result once.
      - {kind: uses, forbid: {libraries: [cublas, thrust]}}
