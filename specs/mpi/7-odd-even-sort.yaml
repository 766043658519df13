id: "7"
title: Odd-even transposition sort
credits: 14

program:
  toolchain: mpi
  files: [odd_even_sort.cpp]
  harness: [harness/odd_even_sort_main.cpp, harness/job.hpp, harness/exercise.hpp]
  arguments: [ranks, count]
  limits: {cpu_time: 10 s}
  cases:
    - name: 1 to 8 ranks
      arguments: {ranks: 8, count: {from: 50, to: 200}}
  deductions:
    wrong-result:
      credits: 14
      meaning: A rank ends with the wrong keys, or with them out of order.
      hint: Sort your own keys first, go through all p phases, and let the lower rank of each pair keep the smaller half.
    wrong-partner: 9
    too-many-rounds:
      credits: 6
      meaning: A chain of messages has more than p + 1 rounds.
      hint: All pairs of a phase exchange at the same time, and p phases sort any input.
    too-many-bytes:
      credits: 3
      meaning: It sends more bytes than the handout allows.
      hint: In a phase, a rank sends its keys once, and only to that phase's partner.
    too-many-messages: 3
    forbidden-call: 14
    needless-barrier:
      credits: 3
      meaning: It calls MPI_Barrier or MPI_Ibarrier.
      hint: A receive already waits for its message. Take the barrier out.
    wrong-communicator:
      credits: 3
      meaning: It uses MPI_COMM_WORLD.
      hint: Give every call the `comm` that you get. Its ranks need not be those of MPI_COMM_WORLD.
    deadlock: 14
    hidden-deadlock: 6
    message-not-awaited: 14
    request-not-completed: 3
    buffer-in-use: 4
    untraced: 14
    mpi-error: 14
    crashed: 14
    timeout: 14

checks:
  - {kind: clean-exit, follows_from: [deadlock, mpi-error, forbidden-call]}
  - kind: results
    tolerance: 0
    follows_from: [deadlock, mpi-error, message-not-awaited, buffer-in-use, forbidden-call]
  - {kind: mpi-calls, forbid: [collectives, one-sided], except: [barriers]}
  - {kind: mpi-calls, forbid: [barriers], code: needless-barrier}
  - {kind: mpi-calls, forbid: [MPI_COMM_WORLD], code: wrong-communicator}
  - kind: mpi-safety
  - kind: mpi-pattern
    values: [count]
    network: line
    most_rounds: p + 1
    most_messages: message_factor * p * p
    most_bytes: p * p * (count * 4 B + spare_bytes)
    least_bytes: (p - 1) * 1 B
