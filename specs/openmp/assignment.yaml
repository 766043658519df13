format: 1
name: openmp
title: Shared memory, from speed-up to OpenMP

tolerance: 1 %
least_digits: 2

variants:
  serial_time: {default: 120 s, from: 100 s, to: 140 s, step: 5 s}
  one_thread_extra: {default: 24 s, from: 20 s, to: 30 s, step: 2 s}
  cores: {default: 16, one_of: [14, 16, 18]}
  parallel_time: {default: 12.5 s, from: 12 s, to: 15 s, step: 0.5 s}
  iteration: {default: 40 ns, one_of: [30 ns, 40 ns, 70 ns]}
  fetch: {default: 1.5 us, one_of: [1.3 us, 1.5 us, 1.9 us]}
  chunk: {default: 12, one_of: [8, 10, 12]}

  serial_share: {default: 6 %, one_of: [6 %, 7 %, 8 %, 9 %]}
  amdahl_p: {default: 12, one_of: [8, 10, 12]}
  wanted_speedup: {default: 9, one_of: [8.5, 9, 9.5]}
  large_p: {default: 64, one_of: [48, 64, 96]}
  large_speedup: {default: 30, from: 26, to: 34, step: 2}
  scaled_share: {default: 15 %, one_of: [12 %, 15 %, 20 %]}

  task_times: {default: [2, 1, 3, 2, 4, 2, 5, 3, 9, 6, 8, 7], count: 12, from: 1, to: 9}
  stage_times: {default: [4, 9, 5], count: 3, from: 4, to: 9, distinct: true}
  frames: {default: 6, from: 5, to: 8}
  jobs: {default: 4000, from: 3000, to: 6000, step: 500}
  handling: {default: 3 ms, one_of: [2 ms, 3 ms, 4 ms]}
  job_time: {default: 30 ms, from: 20 ms, to: 40 ms, step: 5 ms}

constants:
  one_thread_time: serial_time + one_thread_extra
  wanted_efficiency: 80 %
  pool_workers: 3
  farm_workers: 32

  counted_threads: 8
  least_speedup: 3
  sort_size: 400001
  sort_ending: 3
  sort_alone: 75 %
  sort_instructions: 5
  graph_size: 16000
  graph_degree: 24
  search_instructions: 4
  timed_threads: 4
  timed_share: 50 %

parts:
  - 1-speedup.yaml
  - 2-laws.yaml
  - 3-design.yaml
  - 4-description.yaml
  - 5-merge-sort.yaml
  - 6-search.yaml
