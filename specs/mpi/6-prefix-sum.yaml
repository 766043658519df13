id: "6"
title: Prefix sum on a hypercube
credits: 14

program:
  toolchain: mpi
  files: [prefix_sum.cpp]
  harness: [harness/prefix_sum_main.cpp, harness/job.hpp, harness/exercise.hpp]
  arguments: [ranks, count]
  limits: {cpu_time: 10 s}
  cases:
    - name: 1 to 8 ranks
      arguments: {ranks: 8, count: {from: 50, to: 200}}
  deductions:
    wrong-result:
      credits: 14
      meaning: A rank's sums are wrong.
      hint: Send the subcube's total, not your own sums. Add what comes to the total always, and to the sums only if it comes from a lower rank.
    wrong-partner: 9
    too-many-rounds:
      credits: 6
      meaning: A chain of messages has more than log p rounds.
      hint: One exchange for each dimension is enough, if each rank keeps its subcube's total as in part 4.
    too-many-bytes:
      credits: 3
      meaning: It sends more bytes than the handout allows.
      hint: The partner needs only your subcube's total.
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
    network: hypercube
    most_rounds: log2(p)
    most_messages: message_factor * p * log2(p)
    most_bytes: p * log2(p) * (count * 8 B + spare_bytes)
    least_bytes: (p - 1) * count * 1 B
