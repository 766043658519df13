id: "4"
title: The roofline
credits: 8

questions:
  - id: 4a.ridge
    title: The intensity at the ridge
    credits: 1
    unit: FLOP/B
    key: peak / bandwidth
    hint: At the ridge, intensity times bandwidth equals the peak rate.
  - id: 4b.intensity
    title: The intensity of the simple matrix product
    credits: 1
    unit: FLOP/B
    key: tiled_product_intensity(1, float)
    hint: Count the operations and the bytes of one turn of the inner loop.
  - id: 4b.rate
    title: The highest rate that it can reach
    credits: 1
    unit: GFLOP/s
    key: roofline($4b.intensity, peak, bandwidth)
    hint: &roof Take the lower of the two roofs at your intensity.
  - id: 4c.intensity
    title: The intensity of the tiled matrix product
    credits: 1
    unit: FLOP/B
    key: tiled_product_intensity(tile, float)
    also: [tile * $4b.intensity]
    hint: Count what a whole block loads for one pair of tiles, and the operations that it does with them.
  - id: 4c.rate
    title: The highest rate that it can reach
    credits: 1
    unit: TFLOP/s
    key: roofline($4c.intensity, peak, bandwidth)
    hint: *roof
  - id: 4c.width
    title: The width of the tiles that reach the ridge
    credits: 1
    key: tile * $4a.ridge / $4c.intensity
    also:
      - ceil(tile * $4a.ridge / $4c.intensity)
    hint: See how your intensity grows with the tile's width, and set it equal to your ridge.
  - id: 4d.time
    title: The least time of a transpose
    credits: 1
    unit: ms
    key: 2 * side^2 * float / bandwidth
    hint: It does no arithmetic, so only its bytes count.
  - id: 4e
    kind: choice
    title: The changes that raise the tiled product's bound
    credits: 1
    options:
      tile: Tiles that are twice as wide
      units: A GPU with twice the peak rate
      bandwidth: A GPU with twice the bandwidth
      half: Matrices that are stored with 2 bytes an element
      occupancy: Twice the occupancy
    key: [tile, bandwidth, half]
    hint: Find the roof under which the kernel lies, and the quantities in that roof's formula.

mistakes:
  - code: fma-counted-once
    says: An FMA is two operations, a multiplication and an addition.
    gives:
      4b.intensity: key / 2
  - code: floats-as-bytes
    says: Intensity counts bytes, and a float has four.
    gives:
      4b.intensity: key * 4
  - code: one-operand-loaded
    says: Both matrices are loaded.
    gives:
      4b.intensity: key * 2
  - code: fma-counted-once
    says: An FMA is two operations, a multiplication and an addition.
    gives:
      4c.intensity: key / 2
  - code: peak-taken
    says: This intensity is below the ridge, so memory sets the bound.
    gives:
      4c.rate: peak
  - code: stores-forgotten
    says: Each element is read once and written once.
    gives:
      4d.time: key / 2
