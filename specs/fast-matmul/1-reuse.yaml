id: "1"
title: What bounds a product
credits: 6

questions:
  - id: 1a.time
    title: The least time of the product
    credits: 1
    unit: ms
    key: 2 * side^3 * 1 FLOP / peak
    hint: Each element of the result takes one FMA for each step of k.
  - id: 1b.words
    title: The words of shared memory for each FMA
    credits: 1
    key: (rows + columns) / (rows * columns)
    hint: In one step of k, a thread needs one value for each of its rows and one for each of its columns.
  - id: 1b.share
    title: The share of the peak that this allows
    credits: 1
    unit: "%"
    key: words_per_cycle / fmas_per_cycle / $1b.words
    hint: Work out how many FMAs one cycle's words are good for.
  - id: 1c.intensity
    title: The intensity of a tile of halves
    credits: 1
    unit: FLOP/B
    key: tiled_product_intensity(tile, half)
    hint: Count what the block loads for one step of k, and the operations that it does with it.
  - id: 1d
    kind: choice
    title: The changes that lower the words of shared memory for each FMA
    credits: 2
    options:
      rows: More rows of results in each thread
      depth: Tiles that reach further along k
      square: Square results in each thread, in place of as many in one column
      threads: More threads in each block, with one result each
    key: [rows, square]
    hint: See which quantities stand in your formula of 1b.

mistakes:
  - code: fma-counted-once
    says: An FMA is two operations, a multiplication and an addition.
    gives:
      1a.time: key / 2
  - code: one-operand-loaded
    says: Values of both matrices are read.
    gives:
      1b.words: 1 / columns
