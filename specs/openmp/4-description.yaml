id: "4"
title: Your algorithms in words
credits: 8

checks:
  - kind: manual
    id: 4a
    title: The parallel merge sort
    credits: 5
    hint: >-
      One credit each for the tasks and what they wait for; how a merge is split; why equal keys keep
      their order; the cut-off and its reason; and the work and span with a serial and a parallel merge.
  - kind: manual
    id: 4b
    title: The parallel search
    credits: 3
    hint: >-
      One credit each for an interleaving that goes wrong without compare-and-swap; how the next level
      is collected; and what separates the levels, and why that is needed.
