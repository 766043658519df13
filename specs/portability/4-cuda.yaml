id: "4"
title: The kernel in CUDA
credits: 16

program:
  machine: card
  files: [diffuse_cuda.cu]
  harness: [harness/diffuse_main.cpp, harness/diffuse.hpp]
  reference: {toolchain: cpp, files: [serial.cpp]}
  arguments: [width, height, steps]
  limits: {cpu_time: 10 s}
  # Odd sizes fit no block. After an even number of steps the result is in the other plate.
  cases:
    - name: wide
      arguments:
        width: {from: 101, to: 141, step: 2}
        height: {from: 35, to: 45, step: 2}
        steps: {from: 6, to: 8, step: 2}
    - name: tall
      arguments:
        width: {from: 3, to: 7, step: 2}
        height: {from: 1031, to: 1099, step: 2}
        steps: {from: 3, to: 5, step: 2}
    - name: rows longer than a block can be
      arguments: {width: {from: 1031, to: 1099, step: 2}, height: 4, steps: 1}
  deductions:
    missing-file: 16
    build-failed: 16
    crashed: 16
    timeout: 16
    no-kernel:
      credits: 16
      meaning: The plate is not computed by kernels.
      hint: Launch a kernel for each step, and hand back what it wrote.
    wrong-result:
      credits: 12
      meaning: A cell differs from what serial.cpp computes.
      hint: Check the cells at the edge, which plate was written last, and that the host waits for it.
    too-few-work-items:
      credits: 6
      meaning: The largest launch has too few work-items to fill a GPU.
      hint: Give each cell a work-item of its own.
    excess-copies:
      credits: 4
      meaning: The plate goes back and forth between host and device.
      hint: Copy it once each way, and swap the two plates on the device between the steps.
    uncoalesced:
      credits: 3
      meaning: A warp's accesses are spread over too many sectors.
      hint: Let threadIdx.x run along a row.
    out-of-bounds: 12
    misaligned: 12
    data-race:
      credits: 12
      meaning: Two threads, two streams, or the device and the host use the same memory with nothing to order them.
      hint: Each step reads one plate and writes the other, and whatever uses a plate waits for what wrote it.
    barrier-divergence: 12
    uninitialized-read: 12
    invalid-free: 2

checks:
  - kind: safe-kernels
  - {kind: results, tolerance: result_tolerance}
  - kind: offload
    case: wide
    work_items: width * height / cells_per_item
    copied: plates_copied * width * height * cell
    stored: (width - 2) * (height - 2) * cell
  - {kind: kernel-profile, case: wide, sectors: 2.5}
