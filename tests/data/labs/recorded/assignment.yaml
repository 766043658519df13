format: 1
name: sets
title: Data sets
self_check: true
parts:
  - id: 1
    title: Twice
    credits: 2
    program:
      toolchain: cpp
      files: [f.cpp]
      harness: [harness/1]
      arguments: [set]
      cases:
        - name: open
          arguments:
            set: 0
      recorded: recorded/1.cbor
    checks:
      - kind: withheld
        what: further cases, which are hidden.
      - kind: clean-exit
      - kind: results
