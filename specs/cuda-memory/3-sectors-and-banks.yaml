id: "3"
title: Sectors and banks
credits: 12

questions:
  - id: 3a.shifted
    title: The sectors of a warp's shifted load
    credits: 1
    whole: true
    exact: true
    key: sectors_touched(lanes + shift, float)
    hint: Find the sector of the warp's first byte, and that of its last.
  - id: 3a.strided
    title: The sectors of a warp's strided load
    credits: 1
    whole: true
    exact: true
    key: sectors_touched(stride * lanes, float)
    hint: Find the sector of the warp's last byte, and ask whether any before it is skipped.
  - id: 3a.used
    title: The share of their bytes that the warp uses
    credits: 1
    unit: "%"
    key: warp * float / ($3a.strided * 32 B)
    hint: Divide the bytes that the lanes ask for by the bytes of your sectors.
  - id: 3a.member
    title: The sectors of one member of an array of structs
    credits: 1
    whole: true
    exact: true
    key: sectors_touched(members * lanes, float)
    hint: Compare the distance between two lanes' addresses with the size of a sector.
  - id: 3b.load
    title: The sectors of the simple transpose's load
    credits: 1
    whole: true
    exact: true
    key: sectors_touched(y_of_lanes(block_width) * 1024 + x_of_lanes(block_width), float)
    hint: &patch Write down which values of x and of y the 32 threads of the warp have.
  - id: 3b.store
    title: The sectors of the simple transpose's store
    credits: 1
    whole: true
    exact: true
    key: sectors_touched(x_of_lanes(block_width) * 1024 + y_of_lanes(block_width), float)
    hint: *patch
  - id: 3c.banks
    kind: sequence
    title: The banks of the first eight lanes
    credits: 1
    key: banks_of(bank_stride * range(0, 7))
    hint: Word w lies in bank w mod 32.
  - id: 3c.strided
    title: The passes of a warp's strided read
    credits: 1
    whole: true
    exact: true
    key: bank_passes(bank_stride * lanes)
    hint: Go on until a bank comes again. How often does it come in 32 lanes?
  - id: 3c.repeated
    title: The passes of a warp's read in which lanes share words
    credits: 1
    whole: true
    exact: true
    key: bank_passes(y_of_lanes(repeats))
    hint: Count the different words in the busiest bank.
  - id: 3d.plain
    title: The passes of a warp's read down a tile's columns
    credits: 1
    whole: true
    exact: true
    key: bank_passes(x_of_lanes(16) * pitch + y_of_lanes(16))
    hint: &columns The warp holds two rows of threads, and so reads two columns. List the banks of both.
  - id: 3d.padded
    title: The passes with one more word a row
    credits: 1
    whole: true
    exact: true
    key: bank_passes(x_of_lanes(16) * (pitch + 1) + y_of_lanes(16))
    hint: *columns
  - id: 3e
    kind: choice
    title: The layouts without a bank conflict
    credits: 1
    options:
      wider1: "`float tile[32][33]`, with element (r, c) in `tile[r][c]`"
      wider2: "`float tile[32][34]`, with element (r, c) in `tile[r][c]`"
      taller: "`float tile[33][32]`, with element (r, c) in `tile[r][c]`"
      flipped: "`float tile[32][32]`, with element (r, c) in `tile[c][r]`"
      xor: "`float tile[32][32]`, with element (r, c) in `tile[r][c ^ r]`"
    key: [wider1, xor]
    hint: Write the bank of element (r, c) as a formula. It has to differ along a row, and down a column.

mistakes:
  - code: alignment-ignored
    says: Sectors start at multiples of 32 bytes, wherever the warp's first byte lies.
    gives:
      3a.shifted: warp * float / 32 B
  - code: a-sector-a-lane
    says: Lanes whose addresses lie in the same sector share it.
    gives:
      3a.strided: warp
  - code: skipped-sectors-counted
    says: A sector that no lane touches is not moved, so 32 floats never need more than 32 sectors.
    gives:
      3a.member: [warp * members * float / 32 B, floor((warp - 1) * members * float / 32 B) + 1]
  - code: warp-as-one-row
    says: The warp holds several rows of threads, and those with the same x store side by side.
    gives:
      3b.store: warp
  - code: stride-as-passes
    says: The passes are the words in the busiest bank, and not the stride.
    gives:
      3c.strided: bank_stride
  - code: broadcast-as-conflict
    says: Lanes that read the same word get it in the same pass.
    gives:
      3c.repeated: repeats
  - code: padding-assumed-enough
    says: Each column by itself is spread over different banks now, but the warp reads two columns.
    gives:
      3d.padded: 1
