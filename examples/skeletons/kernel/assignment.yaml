# yaml-language-server: $schema=schema.json
# Students never get this file: `warpmark release` writes one without the keys.
format: 1
name: skeleton
title: Scaling a vector

# A bundled machine (a40, a100, h100) or a file of your own. Expressions can use its figures.
machines: {card: a40}

# Drawn for each student with --student; without it the default holds.
variants:
  elements: {default: 2e8, from: 1e8, to: 9e8, step: 1e7}

constants:
  float: 4 B

# Each part may also be a file of its own, listed here by name.
parts:
  - id: 1
    title: On paper
    credits: 4
    questions:
      # A key is an expression with units. Any unit of the same dimension is right.
      - id: 1a
        title: The bytes that the kernel moves
        credits: 1
        unit: GB
        key: 3 * elements * float
      # $1a is the student's own answer, so that one slip costs once.
      - id: 1b
        title: Its least time
        credits: 2
        unit: ms
        key: $1a / card.gpu.dram.bandwidth
        hint: Divide the bytes by the bandwidth.
      - id: 1c
        kind: choice
        title: What limits it
        credits: 1
        options: {memory: The memory bandwidth, arithmetic: The arithmetic rate}
        key: memory
    # Feedback names these.
    mistakes:
      - code: store-forgotten
        says: Each element of y is written as well as read.
        gives: {1a: key * 2 / 3}

  - id: 2
    title: The kernel
    credits: 6
    program:
      machine: card # for C++ on the host, write `toolchain: cpp` and call a `function`
      files: [kernel.cu]
      # warpmark writes the harness. For one of your own, list its sources under `harness`.
      call:
        kernel: saxpy
        blocks: ceil(n / 256)
        threads: 256
        parameters:
          - {name: n, type: int, value: n}
          - {name: a, type: float, from: 2, to: 3}
          - {name: x, type: float, count: n, from: 1, to: 2}
          - {name: y, type: float, count: n, from: 1, to: 2, output: true}
      arguments: [n]
      cases:
        - {name: whole blocks, arguments: {n: 512}}
        - {name: a last block that is not full, arguments: {n: {from: 1001, to: 1023}}}
        - {name: many blocks, hidden: true, arguments: {n: {from: 70001, to: 70101}}}
      # Without `deductions`, each fault costs all of the program's credits.
      deductions: {wrong-result: 6, others: 3}
    checks:
      - kind: safe-kernels
      - {kind: results, tolerance: 1e-5} # against the program in reference/
