id: "1"
title: Speed-up, overheads and granularity
credits: 14

questions:
  - id: 1a
    title: Speed-up
    credits: 2
    key: speedup(serial_time, parallel_time)
    hint: Divide the time of the best serial program by that of the parallel one.
  - id: 1b
    title: Efficiency
    credits: 2
    unit: "%"
    key: parallel_efficiency($1a, cores)
    hint: Divide the speed-up by the number of cores.
  - id: 1c
    title: Total overhead
    credits: 2
    unit: s
    key: total_overhead($1a * parallel_time, parallel_time, cores)
    hint: Add up the time of all cores, and take away what the serial program needs.
  - id: 1d
    title: Apparent serial share
    credits: 2
    unit: "%"
    key: amdahl_serial_share($1a, cores)
    hint: Solve Amdahl's law for the serial share, with your speed-up.
  - id: 1e
    title: Efficiency with small chunks
    credits: 2
    unit: "%"
    key: chunk_efficiency(chunk, iteration, fetch)
    hint: Divide the useful time of a chunk by its whole time.
  - id: 1f
    title: The least chunk for the wanted efficiency
    credits: 2
    whole: true
    key: least_chunk(wanted_efficiency, iteration, fetch)
    hint: Solve the formula of 1e for the size of the chunk, and round up.
  - id: 1g
    kind: choice
    title: The price of large chunks
    credits: 1
    options:
      fetching: More time goes into fetching chunks.
      imbalance: Some threads are idle while others finish their last chunks.
      races: Iterations of different chunks begin to race.
      work: The iterations themselves do more operations.
    key: imbalance
    hint: Think of a loop that has hardly more chunks than threads.
  - id: 1h
    kind: choice
    title: What counts as overhead
    credits: 1
    options:
      barrier: Waiting at a barrier for the slowest thread.
      serial: Being idle while one thread reads the input.
      repeated: Computing in every thread a table that the serial program computes once.
      useful: The comparisons that the serial program makes too.
    key: [barrier, serial, repeated]
    hint: Overhead is all time of a core that the serial program does not need.

mistakes:
  - code: relative-speedup
    says: The baseline is the best serial program, not the parallel program on one thread.
    gives:
      1a: speedup(one_thread_time, parallel_time)
  - code: speedup-inverted
    says: A speed-up is the old time over the new one.
    gives:
      1a: 1 / key
  - code: overhead-of-one-core
    says: The total overhead is that of all cores together.
    gives:
      1c: key / cores
  - code: cost-for-overhead
    says: That is the cost. The overhead is what exceeds the serial time.
    gives:
      1c: cores * parallel_time
  - code: overhead-left-out
    says: A chunk's whole time includes the time to fetch it.
    gives:
      1e: chunk * iteration / fetch
  - code: overhead-over-useful-time
    says: The overhead is to be a share of the whole time, not of the useful time.
    gives:
      1f: ceil(fetch / iteration / (1 - wanted_efficiency))
