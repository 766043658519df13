id: "8"
title: Overlap of messages and computation
credits: 14

program:
  toolchain: mpi
  files: [relax_strip.cpp]
  harness: [harness/relax_strip_main.cpp, harness/job.hpp, harness/exercise.hpp]
  arguments: [ranks, rows, width]
  limits: {cpu_time: 10 s}
  cases:
    - name: 1 to 8 ranks
      arguments: {ranks: 8, rows: {from: 30, to: 60}, width: {from: 50, to: 200}}
  deductions:
    wrong-result:
      credits: 14
      meaning: A row of `next` is wrong.
      hint: A received row is there only after the wait. With two ranks, only the tags tell the row above from the row below. A strip may have a single row.
    no-overlap:
      credits: 8
      meaning: A message has no relax_row() between its start and its completion, or too few rows are computed meanwhile.
      hint: Start both receives and both sends with MPI_Irecv and MPI_Isend, compute the inner rows, and only then wait.
    wrong-partner: 6
    too-many-bytes:
      credits: 3
      meaning: It sends more bytes than the handout allows.
      hint: Each neighbour needs one row.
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
    tolerance: 1e-12
    follows_from: [deadlock, mpi-error, message-not-awaited, buffer-in-use, forbidden-call]
  - {kind: mpi-calls, forbid: [collectives, one-sided], except: [barriers]}
  - {kind: mpi-calls, forbid: [barriers], code: needless-barrier}
  - {kind: mpi-calls, forbid: [MPI_COMM_WORLD], code: wrong-communicator}
  - kind: mpi-safety
  - kind: mpi-pattern
    values: [width]
    network: ring
    most_messages: message_factor * 2 * p
    most_bytes: 2 * p * (width * 8 B + spare_bytes)
    least_bytes: (p - 1) * width * 1 B
  - kind: mpi-overlap
    values: [rows]
    least_share: least_overlap * (rows - 2) / rows
