id: "5"
title: The kernel in OpenCL
credits: 18

program:
  toolchain: opencl
  files: [diffuse_opencl.cpp, diffuse.cl]
  harness: [harness/diffuse_main.cpp, harness/diffuse.hpp]
  reference: {toolchain: cpp, files: [serial.cpp]}
  arguments: [width, height, steps]
  limits: {cpu_time: 30 s}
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
    - name: rows longer than a group can be
      arguments: {width: {from: 8209, to: 8299, step: 2}, height: 3, steps: 1}
  deductions:
    missing-file: 18
    build-failed: 18
    crashed: 18
    timeout: 18
    no-kernel:
      credits: 18
      meaning: The plate is not computed by kernels.
      hint: Launch a kernel for each step, and hand back what it wrote.
    wrong-result:
      credits: 14
      meaning: A cell differs from what serial.cpp computes.
      hint: Check the cells at the edge and which plate was written last. The host sees a buffer only by reading or mapping it.
    too-few-work-items:
      credits: 6
      meaning: The largest launch has too few work-items to fill a GPU.
      hint: Give each cell a work-item of its own.
    excess-copies:
      credits: 4
      meaning: The plate goes back and forth between host and device.
      hint: Copy it once each way, and swap the two plates on the device between the steps.
    out-of-bounds:
      credits: 14
      meaning: A kernel reads or writes outside a buffer.
      hint: The global size is rounded up, so the last work-items lie outside the plate.
    data-race:
      credits: 14
      meaning: Two work-items, two commands, or a command and the host use the same memory with nothing to order them.
      hint: Each step reads one plate and writes the other, and whatever uses a plate waits for what wrote it.
    barrier-divergence:
      credits: 14
      meaning: Not all work-items of a group come to the same barrier.
      hint: In OpenCL even the work-items outside the plate must reach it. Let none return before it.

checks:
  - {kind: opencl-kernels, file: diffuse.cl, case: wide}
  - {kind: command-order, case: wide, toolchain: opencl-at-once, tolerance: result_tolerance}
  - kind: clean-exit
    follows_from: [build-failed, out-of-bounds, data-race, barrier-divergence]
  - kind: results
    tolerance: result_tolerance
    follows_from: [build-failed, no-kernel, out-of-bounds, data-race, barrier-divergence]
  - kind: offload
    case: wide
    work_items: width * height / cells_per_item
    copied: plates_copied * width * height * cell
    without_kernels: opencl-without-kernels
