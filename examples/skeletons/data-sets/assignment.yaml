# yaml-language-server: $schema=schema.json
format: 1
name: skeleton
title: Blurring a picture
machines: {card: a40}

parts:
  - id: 1
    title: The blur
    credits: 10
    program:
      machine: card
      files: [blur.cu]
      # The lab's own sources, with their subfolders. All are compiled and linked with blur.cu.
      harness: [lab]
      command: input.pgm result.pgm
      cases:
        # Each folder is one case. A run sees `inputs`, and never what is `expected`.
        - {each: data/public/*/, inputs: input.pgm, expected: {result.pgm: expected.pgm}, weight: 1}
        # Without `expected`, the reference solution's `outputs` are the right ones.
        - {each: data/hidden/*/, inputs: input.pgm, outputs: result.pgm, weight: 3, hidden: true}
    checks:
      - kind: safe-kernels
      - {kind: files, absolute: 1} # one grey level, for rounding
