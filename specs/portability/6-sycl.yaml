id: "6"
title: The kernel in SYCL
credits: 18

program:
  toolchain: sycl
  files: [diffuse_sycl.cpp]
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
      hint: Check the cells at the edge, which plate was written last, and that the host waits for it.
    too-few-work-items:
      credits: 6
      meaning: The largest launch has too few work-items to fill a GPU.
      hint: Give each cell a work-item of its own.
    data-race:
      credits: 14
      meaning: Two commands, or a command and the host, use the same memory with nothing to order them.
      hint: A queue is in order only with property::queue::in_order, and even then the host has to wait().

checks:
  - {kind: command-order, case: wide, toolchain: sycl-at-once, tolerance: result_tolerance}
  - {kind: clean-exit, follows_from: [data-race]}
  - {kind: results, tolerance: result_tolerance, follows_from: [no-kernel, data-race]}
  - kind: offload
    case: wide
    work_items: width * height / cells_per_item
    without_kernels: sycl-without-kernels
