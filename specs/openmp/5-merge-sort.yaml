id: "5"
title: Merge sort with a parallel merge
credits: 25

program:
  toolchain: openmp-turns
  files: [sort.cpp]
  harness: [harness/sort_main.cpp, harness/sort.hpp]
  # keys: 0 are distinct and scattered, 1 have five values, 2 fall.
  arguments: [n, keys, threads]
  limits: {cpu_time: 20 s}

  cases:
    - {name: one record, arguments: {n: 1, keys: 0, threads: 4}}
    - {name: fewer records than threads, arguments: {n: {from: 3, to: 7, step: 2}, keys: 2, threads: 8}}
    - {name: one thread, arguments: {n: {from: 9001, to: 9999}, keys: 1, threads: 1}}
    - {name: falling keys, arguments: {n: {from: 70001, to: 79999, step: 6}, keys: 2, threads: 3}}
    - {name: equal keys, arguments: {n: {from: 140001, to: 149999, step: 10}, keys: 1, threads: 5}}
    - {name: scattered keys, arguments: {n: sort_size, keys: 0, threads: counted_threads}}
    - {name: counted, arguments: {n: 50000, keys: 0, threads: 1}, only_for_checks: true}
    - name: timed
      arguments: {n: 2e6, keys: 0, threads: timed_threads}
      only_for_checks: true
      needs_memory: 1 GB

  deductions:
    build-failed:
      credits: 25
      meaning: sort.cpp does not build with the harness.
      hint: Mend this first error and build again. Keep the signature of sort.hpp, and write no main.
    missing-file:
      credits: 25
      meaning: There is no sort.cpp, or a file that it includes is missing.
      hint: Hand in sort.cpp, and any header of your own.
    crashed:
      credits: 20
      meaning: The program crashes.
      hint: >-
        Check that each split makes both halves smaller, also when one run is empty or all keys are
        equal, and that no task outlives the variables that it shares.
    timeout:
      credits: 20
      meaning: The program does not end.
      hint: Check that each loop and recursion gets nearer its end, and that all threads reach each barrier.
    data-race:
      credits: 16
      meaning: Two threads use the same memory with nothing to order them, and one of them writes.
      hint: >-
        Whatever merges or copies records must first wait for the tasks or threads that write them, and
        work that runs at the same time needs parts of `data` and `scratch` of its own.
    wrong-result:
      credits: 16
      meaning: The records are not sorted, or not the ones that were given.
      hint: Try one thread and a few records first. The result must end up in `data`, not in `scratch`.
    work-not-shared:
      credits: 16
      meaning: The counted speed-up is too low.
      hint: >-
        Tasks are shared only inside a parallel region, where one thread (single) makes the first call.
        Make several times as many pieces as there are threads.
    serial-ending:
      credits: 8
      meaning: The last merge is left to one thread.
      hint: >-
        Halve the longer run, find that key's place in the other by binary search, and merge the two
        pairs at the same time. A loop that copies the records back must be shared too.
    not-stable:
      credits: 5
      meaning: Records with equal keys change their order.
      hint: >-
        On equal keys, take from the left run. Look for a left key's place before its equals in the right
        run, and for a right key's place behind its equals in the left.
    parallel-library:
      credits: 25
      meaning: A library's parallel algorithm shares the work out, and no construct of yours does.
      hint: Write the parallel regions or tasks yourself. The library's serial algorithms are allowed.
    fixed-threads:
      credits: 3
      meaning: The number of threads does not follow what OpenMP offers.
      hint: Leave out num_threads and omp_set_num_threads, and size what each thread needs by omp_get_max_threads().
    excess-instructions:
      credits: 4
      meaning: It takes too many instructions.
      hint: >-
        Below some thousands of records, make no more tasks. Use insertion sort only for some dozens, and
        binary search only to split a merge.
    poor-scaling:
      credits: 2
      meaning: The measured speed-up is too low.
      hint: Look for tasks that are too small, allocations within the recursion, and needless copies.

checks:
  # The last two sizes need an even and an odd number of rounds, so a copy back is seen.
  - {kind: races, cases: [fewer records than threads, equal keys, scattered keys]}
  - {kind: clean-exit, follows_from: [data-race]}
  - {kind: results, reports: [keys, data, scratch], follows_from: [data-race, crashed, timeout]}
  - {kind: results, case: scattered keys, follows_from: [data-race, crashed, timeout]}
  - kind: results
    reports: ["payloads*"]
    code: not-stable
    follows_from: [data-race, crashed, timeout, wrong-result]
  - {kind: own-threads, case: scattered keys}
  - kind: shared-work
    case: scattered keys
    speedup: least_speedup
    # A serial merge takes at least a step a record.
    ending: {steps: sort_ending * n, alone: sort_alone * n}
  - {kind: counters, case: counted, instructions: sort_instructions}
  - {kind: scaling, case: timed, cores: timed_threads, speedup: timed_share}
