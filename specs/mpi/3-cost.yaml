id: "3"
title: What communication costs
credits: 13

questions:
  - id: 3a
    title: One message
    credits: 1
    unit: us
    key: message_time(ts, tw, m)
    hint: Add the start-up time to the time of all words. Mind that they are given in different units.
  - id: 3b
    title: A broadcast in which the root sends to each node in turn
    credits: 2
    unit: us
    key: (nodes - 1) * $3a
    hint: The root sends one message at a time.
  - id: 3c
    title: A broadcast by recursive doubling
    credits: 2
    unit: us
    key: doubling_time($3a, nodes)
    hint: The messages of a step travel at the same time, so a step takes as long as one of them.
  - id: 3d
    title: The speed-up of recursive doubling
    credits: 1
    key: speedup($3b, $3c)
    hint: Divide the time of 3b by that of 3c.
  - id: 3e
    title: A broadcast as a scatter and an all-gather
    credits: 2
    unit: us
    key: scatter_gather_time(ts, tw, m, nodes)
    hint: Each half has log p start-ups, and its messages add up to m/2 + m/4 + ... + m/p words.
  - id: 3f
    title: The length at which both are equally fast
    credits: 2
    key: scatter_gather_from(ts, tw, nodes)
    hint: Write 3c and 3e in terms of m, set them equal, and solve for m.
  - id: 3g.blocking
    title: A stencil's step without overlap
    credits: 1
    unit: us
    key: $3a + inner_time + edge_time
    hint: The exchange, the inner rows and the edges come one after the other.
  - id: 3g.overlapped
    title: A stencil's step with overlap
    credits: 2
    unit: us
    key: max($3a, inner_time) + edge_time
    hint: The edges can begin when both the exchange and the inner rows are done.

mistakes:
  - code: no-start-up
    says: Every message pays the start-up time ts.
    gives:
      3a: tw * m
  - code: start-up-for-each-word
    says: The start-up time is paid once for a message, not for each word.
    gives:
      3a: (ts + tw) * m
  - code: one-start-up
    says: Each step is a message of its own, and pays ts again.
    gives:
      3b: ts + (nodes - 1) * tw * m
      3c: ts + log2(nodes) * tw * m
  - code: wrong-logarithm
    says: The number of nodes that have the message doubles in each step, so the logarithm is to base 2.
    gives:
      3c: [key * 0.693147, key * 0.30103]
  - code: speedup-inverted
    says: A speed-up is the old time over the new one.
    gives:
      3d: 1 / key
  - code: scatter-alone
    says: After the scatter each node has only its piece. The all-gather takes as long again.
    gives:
      3e: key / 2
  - code: edges-overlapped
    says: The edges need the rows that are received, so they cannot be computed during the exchange.
    gives:
      3g.overlapped: max($3a, inner_time)
  - code: wrong-prefix
    says: The digits are right, but the prefix is not. A microsecond is 10^-6 s and a nanosecond 10^-9 s.
    anywhere: [key * 1e3, key / 1e3]
