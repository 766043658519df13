id: "1"
title: Logical time
credits: 22

questions:
  - id: 1a
    kind: sequence
    title: The Lamport clock of each event
    credits: 4
    rows: &events [a, b, c, d, e, f, g, h, i, j, k]
    key: lamport_clocks(history)
    next_row: clock_after(history, above)
    hint: Every event adds 1. A receipt first takes the maximum of its own clock and the message's.
  - id: 1b
    kind: table
    title: The vector clock of each event
    credits: 6
    rows: *events
    columns: [P0, P1, P2]
    key: vector_clocks(history)
    next_row: clock_after(history, above)
    hint: Every event adds 1 to its own process's entry. A receipt first takes the maximum, entry by entry.
  - id: 1c.first
    kind: choice
    title: The order of the first pair
    credits: 1
    options: &orders
      before: x happened before y
      after: x happened after y
      concurrent: they are concurrent (||)
    key_of: order_of_events($1b, first_pair)
    hint: &hint1c Compare the vector clocks entry by entry. Height in the drawing says nothing.
  - id: 1c.second
    kind: choice
    title: The order of the second pair
    credits: 1
    options: *orders
    key_of: order_of_events($1b, second_pair)
    hint: *hint1c
  - id: 1c.third
    kind: choice
    title: The order of the third pair
    credits: 1
    options: *orders
    key_of: order_of_events($1b, third_pair)
    hint: *hint1c
  - id: 1c.fourth
    kind: choice
    title: The order of the fourth pair
    credits: 1
    options: *orders
    key_of: order_of_events($1b, fourth_pair)
    hint: *hint1c
  - id: 1d
    kind: choice
    title: The events that are concurrent with the given one
    credits: 3
    options:
      {a: event a, b: event b, c: event c, d: event d, e: event e, f: event f, g: event g,
       h: event h, i: event i, j: event j, k: event k}
    several: true
    key_of: concurrent_events($1b, focus)
    hint: Their clocks are greater in one entry and less in another.
  - id: 1e
    title: The number of events that happened before k
    credits: 2
    whole: true
    exact: true
    key: sum(element($1b, 10)) - 1
    hint: Each entry of a vector clock counts events of one process.
  - id: 1f
    kind: choice
    title: What a smaller Lamport clock proves
    credits: 1
    options:
      a: x happened before y
      b: y did not happen before x
      c: x and y are concurrent
      d: x came first by a real clock
    key: b
    hint: If y had happened before x, what would hold for their clocks?
  - id: 1g
    kind: choice
    title: The messages that may be delivered next
    credits: 2
    options: {a: message a, b: message b, c: message c, d: message d, e: message e}
    several: true
    key_of: deliverable(delivered, waiting)
    hint: It has to be the very next one of its sender, and know of no message that has not been delivered here.

mistakes:
  - code: no-maximum
    says: A clock never goes back. A receipt starts from the greater of its own clock and the message's.
    gives:
      1a: lamport_clocks_without_maximum(history)
  - code: stamps-ignored
    says: A receipt comes after its send, so its clock has to be greater than the message's.
    gives:
      1a: lamport_clocks_ignoring_stamps(history)
  - code: receipt-not-counted
    says: A receipt is an event too. After the maximum, add 1.
    gives:
      1a: lamport_clocks_without_tick(history)
  - code: receipt-not-counted
    says: A receipt is an event too. After the maximum, add 1 to the process's own entry.
    gives:
      1b: vector_clocks_without_tick(history)
  - code: counted-from-zero
    says: Clocks start at 0, so a process's first event has at least 1.
    gives:
      1a: key - 1
  - code: only-the-senders-entry
    says: A message also tells what its sender knew of the others. Take the maximum in every entry.
    gives:
      1b: vector_clocks_of_senders_only(history)
  - code: event-itself-counted
    says: The clock counts the event itself too, which did not happen before itself.
    gives:
      1e: key + 1
  - code: converse-of-the-clock-condition
    says: Happening before gives a smaller Lamport clock, but concurrent events have different clocks too.
    gives:
      1f: a
