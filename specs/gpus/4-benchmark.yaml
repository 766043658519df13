id: "4"
title: The benchmark
credits: 30

program:
  machine: card
  arguments: [size, repetitions, blocks, threads]
  workload:
    elements: size
    repetitions: repetitions
    blocks: blocks
    threads: threads
    element: double
    factor: 2
    accesses: 2

  limits:
    cpu_time: 5 s
    cpu_time_per_element: 400 ns
    # Warp instructions of one launch. A single thread that walks the array needs about 10 an element.
    instructions: 5e7
    instructions_per_element: 40

  # A range is drawn from the seed. Odd sizes and repetitions defeat hard-coded powers of two.
  cases:
    - name: one element
      arguments:
        size: 1
        repetitions: 1
        blocks: {from: 2, to: 5}
        threads: 64
    - name: fewer elements than threads
      arguments:
        size: {from: 303, to: 903, step: 4}
        repetitions: 3
        blocks: {from: 1025, to: 1100}
        threads: 128
    - name: a block that is no multiple of 32
      arguments:
        size: {from: 20001, to: 40001, step: 4}
        repetitions: {from: 4, to: 6, step: 2}
        blocks: {from: 5, to: 9}
        threads: {from: 33, to: 63, step: 2}
    - name: a whole number of grids
      arguments:
        size: 2^16
        repetitions: 1
        blocks: 16
        threads: most_threads
    - name: a million elements
      arguments:
        size: {from: 1000003, to: 1040003, step: 4}
        repetitions: {from: 7, to: 9, step: 2}
        blocks: {from: 130, to: 250}
        threads: 256
      # Each section slows by its own factor, which shows the timer that a figure comes from, and
      # gives digits to programs that print whole milliseconds.
      slowed:
        - {upload: 17, compute: 47, download: 29}
        - {upload: 1300, compute: 3100, download: 1900}
    - name: the huge array
      arguments:
        size: 2^29 + 1
        repetitions: 2
        blocks: size_sweep_blocks
        threads: size_sweep_threads
      needs_memory: 9 GB
      failures_count_as: index-overflow

  # Figures are found by their values. These words only help to name what is wrong with one that
  # fits nothing. They are compared without case, blanks and marks; an arrow reads as "to".
  words:
    upload: [h2d, htod, hosttodev, host2dev, hostdev, hosttogpu, cputogpu, cputothegpu, hosttothedev,
             todev, togpu, tothegpu, tothedev, upload, copyin, copyup, hostnachger, hostzumger, zurgpu,
             hinkop, hintransfer, hochlad, send]
    download: [d2h, dtoh, tohost, tothehost, 2host, devicehost, devhost, tocpu, tothecpu, fromdev, fromgpu,
               download, copyout, back, copydown, nachhost, zumhost, zurck, zurueck, herunterlad, fetch]
    compute: [kernel, comput, calc, launch, exec, scal, doubl, berechn, rechen, rechn]
    time: [time, duration, elapsed, took, seconds, zeit, dauer]
    bandwidth: [bandwidth, bw, throughput, bandbreite, durchsatz]
    other: [flop, update, lup, elem, percent, speedup, efficien, peak, theoret, overall, endtoend]

  deductions:
    build-failed:
      credits: 30
      meaning: The sources do not build.
      hint: Mend this first error and build again; later ones often follow from it.
    missing-file:
      credits: 30
      meaning: There is no source file, or one that the others need is missing.
      hint: Put all of the benchmark's sources and headers into the folder that you hand in.
    no-kernel:
      credits: 30
      meaning: The program launches no kernel.
      hint: Write a __global__ function, and launch it with kernel<<<blocks, threads>>>(...).
    crashed:
      credits: 20
      skips_large_cases: true
      meaning: The program or its kernel crashes.
      hint: >-
        Host code may follow host pointers only, and kernels device pointers only.
        Check the result of every CUDA call to find the first thing that goes wrong.
    timeout:
      credits: 20
      skips_large_cases: true
      meaning: The program or its kernel does not end.
      hint: Check that the counter of each loop moves towards its end.
    report-not-measured:
      credits: 15
      meaning: The printed times come from no timer.
      hint: Read a clock before and after each section, and print the difference.
    no-grid-stride:
      credits: 8
      meaning: Elements are skipped when the array is larger than the grid.
      hint: Let each thread loop over the array in steps of blockDim.x * gridDim.x.
    wrong-result:
      credits: 8
      skips_large_cases: true
      meaning: Any other wrong element back on the host.
      hint: >-
        Each element must go up, be doubled once by each launch, and come back. Fill the array with
        values that differ, and compare all of them on the host. Copies count bytes, not elements.
    data-race:
      credits: 8
      meaning: Launches, copies or the host use the same elements, and nothing orders them.
      hint: >-
        Work in one stream runs in order; work in different streams does not. Wait for a stream or
        an event before another stream or the host uses what it works on.
    timer-not-synchronized:
      credits: 6
      meaning: A timer starts while another section still runs, or stops while its own work runs.
      hint: >-
        Launches and asynchronous copies return before they are done. Call cudaDeviceSynchronize()
        before you read a host clock. Record an event in the stream of the work that it times, and
        call cudaEventSynchronize() before you read it.
    transfer-in-timed-region:
      credits: 6
      meaning: The array is copied inside the compute time, or a copy's time holds another section.
      hint: Copy once before the compute timer starts and once after it stops, each with its own timer.
    missing-transfer:
      credits: 6
      meaning: The array is never copied in one of the directions.
      hint: >-
        Use cudaMemcpy(to, from, bytes, direction) once each way. Managed memory counts as copied
        only when you prefetch it.
    launch-config-ignored:
      credits: 5
      meaning: The kernel does not run with the blocks and threads that were asked for.
      hint: Pass the third and fourth argument to <<<blocks, threads>>> unchanged; parts 5 and 6 vary them.
    repetitions-wrong:
      credits: 5
      meaning: The timed launches are not one a repetition.
      hint: Loop on the host, and launch once in each turn. Put warm-up launches before the timer starts.
    wrong-precision:
      credits: 5
      meaning: The elements are not doubles.
      hint: Use double for the array and inside the kernel.
    bandwidth-wrong:
      credits: 4
      meaning: A bandwidth does not follow from its time, or a figure is not what its unit or label says.
      hint: >-
        Bandwidth is bytes over seconds. A copy moves each element once; the kernel reads and writes
        each element in every repetition. Events measure milliseconds.
    out-of-bounds:
      credits: 4
      meaning: Memory outside the array is read or written.
      hint: >-
        The last element is size - 1, and cudaMalloc counts bytes. A real GPU often hides a small
        overrun, and then it corrupts whatever lies there.
    index-overflow:
      credits: 2
      meaning: Something fails only with 2^29 + 1 elements.
      hint: Keep sizes, byte counts and indices in size_t. An int ends at 2^31 - 1, which is 2 GiB.
    report-incomplete:
      credits: 2
      each: true
      meaning: A time or a bandwidth is not printed.
      hint: Print the time and the bandwidth of the upload, the computation and the download.

checks:
  - kind: clean-run
  - kind: elementwise-kernel
  - kind: array-transfers
  - kind: timed-sections
  - kind: printed-figures
  - kind: ordered-work
