id: "1"
title: Threads and warps
credits: 10

questions:
  - id: 1a.blocks
    title: The blocks of the grid
    credits: 1
    whole: true
    exact: true
    key: blocks_to_cover(width, block_width) * blocks_to_cover(height, block_height)
    hint: Count the blocks along each side, and then multiply.
  - id: 1a.idle
    title: The threads that have no pixel
    credits: 1
    whole: true
    exact: true
    key: $1a.blocks * block_width * block_height - width * height
    hint: Take the pixels from all the threads of your grid.
  - id: 1b.index
    title: The index of the thread's pixel
    credits: 1
    whole: true
    exact: true
    key: (block_y * block_height + thread_y) * width + block_x * block_width + thread_x
    hint: Work out x and y as the kernel does.
  - id: 1b.warp
    title: The thread's warp within its block
    credits: 1
    whole: true
    exact: true
    key: floor((thread_y * block_width + thread_x) / warp)
    hint: &numbering Number the block's threads from 0, with x running fastest, and cut them into runs of 32.
  - id: 1b.lane
    title: The thread's lane within its warp
    credits: 1
    whole: true
    exact: true
    key: mod(thread_y * block_width + thread_x, warp)
    hint: *numbering
  - id: 1c.warps
    title: The warps that diverge at the guard
    credits: 2
    whole: true
    exact: true
    key: divergent_warps(width, height, block_width, block_height)
    hint: >-
      Draw the patch of pixels that one warp covers. Count the patches that the right edge cuts, and
      those that the bottom edge cuts.
  - id: 1d.issued
    title: The instructions that a warp issues for the two branches
    credits: 1
    whole: true
    exact: true
    key: then_length + else_length
    hint: Ask which branches at least one lane of the warp takes.
  - id: 1d.active
    title: The share of the lanes that are active, on average
    credits: 1
    unit: "%"
    key: (then_length + (period - 1) * else_length) / (period * $1d.issued)
    hint: Add up the active lanes of all issued instructions, and divide by 32 for each instruction.
  - id: 1e
    kind: choice
    title: The conditions at which some warp diverges
    credits: 1
    options:
      odd: "`threadIdx.x % 2 == 1`"
      groups: "`threadIdx.x / 32 % 2 == 1`"
      blocks: "`blockIdx.x % 2 == 1`"
      below48: "`threadIdx.x < 48`"
      below64: "`threadIdx.x < 64`"
    key: [odd, below48]
    hint: A warp diverges only if its own 32 threads disagree.

mistakes:
  - code: rounded-down
    says: The blocks along an edge are only partly filled, but they are needed. Round up.
    gives:
      1a.blocks: floor(width / block_width) * floor(height / block_height)
  - code: rounded-once
    says: Each side is rounded up to whole blocks by itself, and not the number of pixels.
    gives:
      1a.blocks: ceil(width * height / (block_width * block_height))
  - code: grid-width-as-pitch
    says: A row in memory is as long as the image is wide, which is less than the grid is wide.
    gives:
      1b.index: >-
        (block_y * block_height + thread_y) * block_width * ceil(width / block_width)
        + block_x * block_width + thread_x
  - code: row-as-warp
    says: A row of this block is shorter than a warp, so a warp holds several rows.
    gives:
      1b.warp: thread_y
      1b.lane: thread_x
  - code: right-edge-only
    says: A warp covers several rows here, so the bottom edge cuts warps too.
    gives:
      1c.warps: ceil(height * block_width / warp)
  - code: corner-counted-twice
    says: The warp in the corner is cut by both edges, and is still one warp.
    gives:
      1c.warps: key + 1
  - code: whole-blocks-diverge
    says: A warp that lies wholly inside the image, or wholly outside, does not diverge.
    gives:
      1c.warps: (ceil(width / block_width) + ceil(height / block_height) - 1) * block_width * block_height / warp
  - code: branches-side-by-side
    says: A warp runs the two branches one after the other, and not at the same time.
    gives:
      1d.issued: then_length
  - code: branches-weighed-alike
    says: The branches differ in length, so the longer one counts for more in the average.
    gives:
      1d.active: 50 %
