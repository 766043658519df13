id: "5"
title: Causal broadcast on a faulty network
credits: 30

program:
  toolchain: cpp
  files: [broadcast.cpp]
  harness: [harness/broadcast_main.cpp, harness/node.hpp, harness/broadcast.hpp]
  # `loss` and `repeats` are percentages; the last four of these are ticks.
  arguments: [processes, broadcasts, loss, repeats, delay, outage, healed, deadline]
  limits: {cpu_time: 10 s}
  # The first four have one kind of fault each at most, so that separate mistakes show separately.
  cases:
    - name: calm
      arguments: {processes: 3, broadcasts: 9, loss: 0, repeats: 0, delay: 1, outage: 0, healed: 0, deadline: last_tick}
    - name: reordering
      arguments: {processes: 4, broadcasts: 100, loss: 0, repeats: 0, delay: longest_delay, outage: 0, healed: 0, deadline: last_tick}
    - name: repeats
      arguments: {processes: 3, broadcasts: 20, loss: 0, repeats: 50, delay: 1, outage: 0, healed: last_fault, deadline: last_tick}
    - name: long silence
      arguments: {processes: 2, broadcasts: 1, loss: 100, repeats: 0, delay: 1, outage: 0, healed: last_fault, deadline: last_tick}
    - name: losses
      arguments: {processes: 3, broadcasts: 40, loss: 30, repeats: 0, delay: longest_delay, outage: 0, healed: last_fault, deadline: last_tick}
    - name: storm
      arguments: {processes: {from: 5, to: 6}, broadcasts: 60, loss: 30, repeats: 20, delay: longest_delay, outage: 300, healed: last_fault, deadline: last_tick}
  deductions:
    never-delivered:
      credits: 14
      meaning: Some process never delivers some message.
      hint: >-
        Send again until the receiver has acknowledged, however long that takes. One delivery may
        release several waiting messages, and a process delivers its own too.
    out-of-order:
      credits: 10
      meaning: A message is delivered before one that happened before it.
      hint: >-
        Stamp a message when it is broadcast, not when it is sent again, and hold it back until
        every entry of its stamp is satisfied, as in 1g.
    delivered-twice:
      credits: 6
      meaning: A process delivers a message more than once.
      hint: A repeat may arrive while the first copy is still waiting, or long after it was delivered.
    never-sent:
      credits: 15
      meaning: A delivery has a payload that nobody broadcast.
      hint: Tell acknowledgements from messages by a word of their own.
    wrong-origin:
      credits: 3
      meaning: A delivery names another origin than the process that broadcast the message.
      hint: A message that waits has to remember whom it came from.
    never-quiet:
      credits: 8
      meaning: Packets are still sent long after everything has arrived.
      hint: Acknowledge every copy of a message, since the first acknowledgement may be lost. Never acknowledge an acknowledgement.
    too-many-packets:
      credits: 3
      meaning: It sends more packets than allowed on a network that loses none.
      hint: Give the acknowledgement a round trip's time before you send again.
    flood:
      credits: 24
      meaning: It sends so much that the run is stopped before everything is delivered.
      hint: Look for a packet whose answer is answered in turn.
    no-broadcast:
      credits: 30
      meaning: No process ever delivers another's message.
      hint: Start with the calm case. Send the payload to each other process, and deliver it there.
    crashed:
      credits: 30
      meaning: It crashes.
      hint: An acknowledgement may arrive twice, so what it names may be gone. Erasing from a container invalidates its iterators.
    timeout:
      credits: 30
      meaning: A call does not return.
      hint: Nothing arrives while one of your functions runs, so none of them may wait.
    build-failed:
      credits: 30
      meaning: It does not compile.
      hint: Define `make_process`, and no `main`. This part is built without vector_clock.cpp.
    missing-file:
      credits: 30
      meaning: There is no broadcast.cpp.
      hint: Keep the file's name.

checks:
  - {kind: clean-exit}
  - kind: delivery
    order: causal
    quiet_for: silence
    packets: {case: reordering, most: packets_a_message * broadcasts * (processes - 1)}
