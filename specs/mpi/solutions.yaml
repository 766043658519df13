format: 1
solutions:
  - {name: a broadcast that polls, part: "5", finds: [], folder: solutions/polling}
  - {name: the root sends to all, part: "5", finds: [wrong-partner], folder: solutions/linear}
  - {name: a window, part: "5", finds: [forbidden-call], folder: solutions/window}
  - name: labels by subtraction
    part: "5"
    finds: [only-root-0]
    edits:
      - {file: broadcast.cpp, replace: "rank ^ root", with: "(rank - root + p) % p"}
      - {file: broadcast.cpp, replace: "rank ^ bit", with: "((label ^ bit) + root) % p"}

  - name: the lower rank sends first
    part: "6"
    finds: []
    edits:
      - file: prefix_sum.cpp
        replace: &exchange |-
          MPI_Sendrecv(total.data(), count, MPI_LONG, partner, 0, theirs.data(), count, MPI_LONG, partner,
                           0, comm, MPI_STATUS_IGNORE);
        with: |-
          if (rank < partner) MPI_Ssend(total.data(), count, MPI_LONG, partner, 0, comm);
          MPI_Recv(theirs.data(), count, MPI_LONG, partner, 0, comm, MPI_STATUS_IGNORE);
          if (rank > partner) MPI_Ssend(total.data(), count, MPI_LONG, partner, 0, comm);
  - name: both send first
    part: "6"
    finds: [hidden-deadlock]
    edits:
      - file: prefix_sum.cpp
        replace: *exchange
        with: |-
          MPI_Send(total.data(), count, MPI_LONG, partner, 0, comm);
          MPI_Recv(theirs.data(), count, MPI_LONG, partner, 0, comm, MPI_STATUS_IGNORE);
  - name: both receive first
    part: "6"
    finds: [deadlock]
    edits:
      - file: prefix_sum.cpp
        replace: *exchange
        with: |-
          MPI_Recv(theirs.data(), count, MPI_LONG, partner, 0, comm, MPI_STATUS_IGNORE);
          MPI_Send(total.data(), count, MPI_LONG, partner, 0, comm);
  - name: a wildcard takes the next step's message
    part: "6"
    finds: [wrong-result]
    edits:
      - {file: prefix_sum.cpp, replace: "theirs.data(), count, MPI_LONG, partner", with: "theirs.data(), count, MPI_LONG, MPI_ANY_SOURCE"}
  - name: one number at a time, and a barrier
    part: "6"
    finds: [needless-barrier, too-many-messages]
    edits:
      - file: prefix_sum.cpp
        replace: *exchange
        with: |-
          for (int i = 0; i < count; ++i)
            MPI_Sendrecv(&total[i], 1, MPI_LONG, partner, 0, &theirs[i], 1, MPI_LONG, partner, 0, comm, MPI_STATUS_IGNORE);
          MPI_Barrier(comm);

  - name: twice the phases
    part: "7"
    finds: [too-many-rounds]
    edits: [{file: odd_even_sort.cpp, replace: "phase < p", with: "phase < 2 * p"}]

  - name: waits before the inner rows
    part: "8"
    finds: [no-overlap]
    edits:
      - {file: relax_strip.cpp, replace: "  for (int y = 1;", with: "MPI_Waitall(4, requests, MPI_STATUSES_IGNORE); for (int y = 1;"}
  - name: never waits for the sends
    part: "8"
    finds: [request-not-completed]
    edits: [{file: relax_strip.cpp, replace: "MPI_Waitall(4", with: "MPI_Waitall(2"}]
  - name: never waits
    part: "8"
    finds: [message-not-awaited]
    edits: [{file: relax_strip.cpp, replace: "MPI_Waitall(4", with: "MPI_Waitall(0"}]
