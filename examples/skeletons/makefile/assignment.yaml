# yaml-language-server: $schema=schema.json
format: 1
name: skeleton
title: Rendering lamps
machines: {card: a40}

parts:
  - id: 1
    title: The renderer
    credits: 12
    program:
      machine: card
      # The student's file is laid over the lab's folder, which its own Makefile then builds.
      files: [src/render.cu]
      harness: [lab]
      build: make
      arguments: {scene: text, size: number}
      command: "{scene} {size} {seed} picture.ppm" # {seed} is new in each run
      outputs: picture.ppm
      cases:
        - {name: few, arguments: {scene: few, size: 250}, on_a_card: {size: 2048}, credits: 2}
        - {name: many, arguments: {scene: many, size: 128}, on_a_card: {size: 2048}, credits: 2}
    checks:
      - kind: safe-kernels
      - {kind: files, absolute: 1}
      # The time is that of the section in lab/main.cpp. Each case has 4 of the credits.
      - {kind: speed, credits: 8, scale: {full: 1.2, zero: 5}}
