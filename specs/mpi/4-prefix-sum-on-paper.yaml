id: "4"
title: The prefix sum on 8 nodes, and safe exchanges
credits: 12

questions:
  - id: 4a
    kind: table
    title: The totals after each step
    credits: 3
    rows: [step 1, step 2, step 3]
    key: subcube_totals(values)
    next_row: next_subcube_totals(previous, row)
    hint: Both partners add what the other held before the step, so a subcube's nodes agree after it.
  - id: 4b
    kind: table
    title: The sums after each step
    credits: 4
    rows: [step 1, step 2, step 3]
    key: subcube_prefixes(values, $4a)
    next_row: next_subcube_prefixes(previous, element($4a, row - 1), row)
    hint: Only the partner with the higher label adds, and it adds the total that the other held before the step.
  - id: 4c
    title: The messages of the prefix sum on the large hypercube
    credits: 1
    whole: true
    exact: true
    key: 2 * hypercube_links(nodes)
    hint: In each step every node sends one message.
  - id: 4d.a
    kind: choice
    title: Both send, and then receive
    credits: 1
    options: &outcomes
      safe: It ends with every MPI and for every length.
      unsafe: It ends only if MPI buffers a message.
      deadlock: It never ends.
    key: unsafe
    hint: MPI_Send may or may not return before its receive has begun.
  - id: 4d.b
    kind: choice
    title: Both receive, and then send
    credits: 1
    options: *outcomes
    key: deadlock
    hint: MPI_Recv returns only when a message has come.
  - id: 4d.c
    kind: choice
    title: Both start a receive, send, and wait
    credits: 1
    options: *outcomes
    key: safe
    hint: A send can complete as soon as its receive has been started.
  - id: 4d.d
    kind: choice
    title: Both start a send, wait, and receive
    credits: 1
    options: *outcomes
    key: unsafe
    hint: MPI_Isend with MPI_Wait right after it is MPI_Send.

mistakes:
  - code: sums-for-totals
    says: These are the sums of 4b. A total takes in the partner's whichever label is higher.
    gives:
      4a: subcube_prefixes(values, subcube_totals(values))
  - code: added-from-above
    says: A node's sum takes in only what comes from a lower label.
    gives:
      4b: subcube_totals(values)
  - code: own-value-left-out
    says: The sum includes the node's own value.
    gives:
      4b: key - [values, values, values]
  - code: exchange-as-one-message
    says: An exchange is two messages, one each way.
    gives:
      4c: key / 2
  - code: buffering-assumed
    says: It ends for short messages with most MPIs, but the standard promises no buffer.
    gives:
      4d.a: safe
      4d.d: safe
