id: "5"
title: Broadcast on a hypercube
credits: 14

program:
  toolchain: mpi
  files: [broadcast.cpp]
  harness: [harness/broadcast_main.cpp, harness/job.hpp, harness/exercise.hpp]
  arguments: [ranks, first_root, last_root, count]
  limits: {cpu_time: 10 s}
  cases:
    - name: root 0
      arguments: {ranks: 8, first_root: 0, last_root: 0, count: {from: 50, to: 200}}
    - name: other roots
      arguments: {ranks: 8, first_root: 1, last_root: 7, count: {from: 50, to: 200}}
      failures_count_as: only-root-0
  deductions:
    wrong-result:
      credits: 14
      meaning: A rank does not end with the root's data.
      hint: Follow one rank that has wrong data through the steps, as in part 2. It has to receive before it sends.
    only-root-0:
      credits: 5
      meaning: Something in this list goes wrong only when the root is not rank 0.
      hint: >-
        Decide who sends and who receives by the label rank ^ root. The label (rank - root + p) % p
        gives a tree too, but one whose edges are not the hypercube's.
    wrong-partner: 9
    too-many-rounds:
      credits: 6
      meaning: A chain of messages has more than log p rounds.
      hint: Every rank that has the data sends in every step, first to the neighbour who has the most ranks left to serve.
    too-many-bytes:
      credits: 3
      meaning: It sends more bytes than the handout allows.
      hint: Each rank needs the data once, and a rank that does not have it yet sends nothing.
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
    most_messages: message_factor * (p - 1)
    most_bytes: (p - 1) * (count * 8 B + spare_bytes)
    least_bytes: (p - 1) * count * 1 B
