format: 1
name: portability
title: One kernel in CUDA, OpenCL and SYCL

tolerance: 1 %
least_digits: 2

machines:
  card: a40

variants:
  # Odd, so that no work-group divides them.
  plate_width: {default: 1001, from: 901, to: 1499, step: 2}
  plate_height: {default: 603, from: 403, to: 799, step: 2}
  group_width: {default: 32, one_of: [32, 64]}
  group_height: {default: 8, one_of: [4, 8]}
  item_x: {default: 333, from: 131, to: 399, step: 2}
  item_y: {default: 78, from: 18, to: 198, step: 4}

  # A step's time on the CPU, on GPU A and on GPU B.
  native_cpu: {default: 44 ms, from: 40 ms, to: 48 ms, step: 1 ms}
  native_a: {default: 14 ms, from: 13 ms, to: 16 ms, step: 0.5 ms}
  native_b: {default: 6 ms, from: 5.5 ms, to: 7 ms, step: 0.25 ms}
  sycl_cpu: {default: 110 ms, from: 100 ms, to: 150 ms, step: 5 ms}
  sycl_a: {default: 17.5 ms, from: 17 ms, to: 19 ms, step: 0.5 ms}
  sycl_b: {default: 8 ms, from: 7.5 ms, to: 9 ms, step: 0.25 ms}

  cpu_run: {default: 600 s, from: 480 s, to: 720 s, step: 20 s}
  gpu_run: {default: 80 s, from: 60 s, to: 110 s, step: 5 s}
  busy_node: {default: 420 W, from: 380 W, to: 460 W, step: 10 W}
  idle_host: {default: 150 W, from: 120 W, to: 180 W, step: 10 W}
  gpu_static: {default: 50 W, from: 40 W, to: 60 W, step: 5 W}
  gpu_dynamic: {default: 250 W, from: 220 W, to: 300 W, step: 10 W}

constants:
  cell: 4 B
  big_plate: 1e9
  bandwidths: [250 GB/s, 700 GB/s, 1600 GB/s]
  full_clock: 1.8 GHz
  low_clock: 1.2 GHz
  runs_a_year: 5000
  # The limits of the programs
  cells_per_item: 16
  plates_copied: 4
  sector_factor: 2.5
  result_tolerance: 1e-4

parts:
  - 1-models.yaml
  - 2-performance-portability.yaml
  - 3-energy.yaml
  - 4-cuda.yaml
  - 5-opencl.yaml
  - 6-sycl.yaml
