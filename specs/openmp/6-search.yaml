id: "6"
title: Breadth-first search
credits: 25

program:
  toolchain: openmp-turns
  files: [bfs.cpp]
  harness: [harness/bfs_main.cpp, harness/bfs.hpp]
  # shape: 0 has random edges, in 1 a wide level leads to the same few vertices, 2 is a long band.
  arguments: [vertices, degree, shape, threads]
  limits: {cpu_time: 20 s}

  cases:
    - {name: one vertex, arguments: {vertices: 1, degree: 0, shape: 0, threads: 4}}
    - {name: one thread, arguments: {vertices: {from: 200, to: 300}, degree: 3, shape: 0, threads: 1}}
    - {name: a band, arguments: {vertices: {from: 500, to: 700}, degree: 6, shape: 2, threads: 3}}
    - {name: a crowded level, arguments: {vertices: {from: 2241, to: 2299, step: 2}, degree: 192, shape: 1, threads: 7}}
    - name: random edges
      arguments: {vertices: graph_size, degree: graph_degree, shape: 0, threads: counted_threads}
    - {name: counted, arguments: {vertices: 30000, degree: 6, shape: 2, threads: 1}, only_for_checks: true}
    - name: timed
      arguments: {vertices: 1e6, degree: 16, shape: 0, threads: timed_threads}
      only_for_checks: true
      needs_memory: 1 GB

  deductions:
    build-failed:
      credits: 25
      meaning: bfs.cpp does not build with the harness.
      hint: Mend this first error and build again. Keep the signature of bfs.hpp, and write no main.
    missing-file:
      credits: 25
      meaning: There is no bfs.cpp, or a file that it includes is missing.
      hint: Hand in bfs.cpp, and any header of your own.
    crashed:
      credits: 20
      meaning: The program crashes.
      hint: Check the sizes of your buffers. One thread may claim a whole level, and one vertex may have thousands of edges.
    timeout:
      credits: 20
      meaning: The program does not end.
      hint: All threads must agree on when the search is over, or some wait at a barrier for ever.
    data-race:
      credits: 16
      meaning: Two threads use the same memory with nothing to order them, and one of them writes.
      hint: >-
        Claim a vertex by compare-and-swap, reserve places in the queue atomically, and change the bounds
        of a level only while no other thread reads them.
    wrong-result:
      credits: 16
      meaning: The parents, the order or the count are wrong, or a vertex is claimed twice.
      hint: >-
        Only the thread whose compare-and-swap succeeds may list the vertex: between an atomic load and an
        atomic store, another thread can do the same. Finish each level before the next begins.
    work-not-shared:
      credits: 16
      meaning: The counted speed-up is too low.
      hint: Share each level's vertices among the threads, and claim without a lock or a critical section.
    parallel-library:
      credits: 25
      meaning: A library's parallel algorithm shares the work out, and no construct of yours does.
      hint: Write the parallel regions or tasks yourself. The library's serial algorithms are allowed.
    fixed-threads:
      credits: 3
      meaning: The number of threads does not follow what OpenMP offers.
      hint: Leave out num_threads and omp_set_num_threads, and size what each thread needs by omp_get_max_threads().
    excess-instructions:
      credits: 5
      meaning: It takes too many instructions.
      hint: A level should cost in proportion to its own vertices and edges. Do not scan or clear all vertices for each.
    poor-scaling:
      credits: 2
      meaning: The measured speed-up is too low.
      hint: Collect claimed vertices in each thread and append them in batches, and look before you swap.

checks:
  - {kind: races, toolchain: openmp-races-cas, cases: [a band, a crowded level, random edges]}
  - {kind: clean-exit, follows_from: [data-race]}
  - {kind: results, follows_from: [data-race, crashed, timeout]}
  - {kind: own-threads, case: random edges}
  - {kind: shared-work, case: random edges, speedup: least_speedup}
  - {kind: counters, case: counted, instructions: search_instructions}
  - {kind: scaling, case: timed, cores: timed_threads, speedup: timed_share}
