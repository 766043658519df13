id: "2"
title: Occupancy and the memory spaces
credits: 10

questions:
  - id: 2a.by_threads
    title: The blocks that an SM's threads allow
    credits: 1
    whole: true
    exact: true
    key: blocks_within_threads(card, threads)
    hint: Divide the threads of an SM by those of a block.
  - id: 2a.by_registers
    title: The blocks that an SM's registers allow
    credits: 1
    whole: true
    exact: true
    key: blocks_within_registers(registers_per_sm, threads, registers)
    hint: Each thread of a block needs its own registers.
  - id: 2a.by_shared
    title: The blocks that an SM's shared memory allows
    credits: 1
    whole: true
    exact: true
    key: blocks_within_shared(card, shared, reserved_shared)
    hint: A block needs its shared memory once, whatever its number of threads.
  - id: 2a.occupancy
    title: The occupancy
    credits: 2
    unit: "%"
    key: occupancy(card, threads, min($2a.by_threads, $2a.by_registers, $2a.by_shared))
    hint: The tightest of your limits holds. Compare the threads of that many blocks with the SM's.
  - id: 2b.occupancy
    title: The occupancy with small blocks
    credits: 1
    unit: "%"
    key: occupancy(card, few_threads, blocks_within_threads(card, few_threads))
    hint: Go through all four limits of an SM.
  - id: 2c.window
    kind: choice
    title: Where the array with a computed index lies
    credits: 1
    options: &spaces
      registers: Registers
      local: Local memory
      shared: Shared memory
      constant: Constant memory
      global: Global memory
    key: local
    hint: Ask who can see the array, and whether an instruction can choose among its elements as it runs.
  - id: 2c.weights
    kind: choice
    title: The space that is made for the filter's weights
    credits: 1
    options: *spaces
    key: constant
    hint: Note who writes them, and how many different ones a warp reads at a time.
  - id: 2c.counts
    kind: choice
    title: The fastest space for a block's counts
    credits: 1
    options: *spaces
    key: shared
    hint: Ask which threads have to see the counts, and for how long.
  - id: 2c.totals
    kind: choice
    title: The space for what the next kernel reads
    credits: 1
    options: *spaces
    key: global
    hint: Ask which of the spaces that a kernel can write outlives it.

mistakes:
  - code: part-of-a-block
    says: An SM holds whole blocks only. Round down.
    gives:
      2a.by_registers: [key + 1, registers_per_sm / (threads * registers)]
  - code: reserved-memory-forgotten
    says: Each block takes the system's share of shared memory too, and an SM holds whole blocks only.
    gives:
      2a.by_shared: floor(card.gpu.per_sm.shared / shared)
  - code: block-limit-forgotten
    says: An SM holds only so many blocks, however small they are.
    gives:
      2b.occupancy: 100 %
  - code: registers-indexed
    says: An instruction names its registers when it is compiled, so a computed index cannot choose one.
    gives:
      2c.window: registers
  - code: shared-outlives-block
    says: Shared memory is gone when its block ends.
    gives:
      2c.totals: shared
