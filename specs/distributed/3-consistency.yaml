id: "3"
title: Consistency, CAP and the fallacies
credits: 16

questions:
  - id: 3a.one
    kind: choice
    title: The strongest model that allows history one
    credits: 1.5
    options: &models
      strong: strong consistency (linearizability)
      causal: causal consistency
      eventual: eventual consistency
    key: causal
    hint: &hint3a Look for one order of all operations that fits real time; failing that, for an effect that is seen without its cause.
  - id: 3a.two
    kind: choice
    title: The strongest model that allows history two
    credits: 1.5
    options: *models
    key: eventual
    hint: *hint3a
  - id: 3a.three
    kind: choice
    title: The strongest model that allows history three
    credits: 1.5
    options: *models
    key: strong
    hint: *hint3a
  - id: 3a.four
    kind: choice
    title: The strongest model that allows history four
    credits: 1.5
    options: *models
    key: causal
    hint: *hint3a
  - id: 3b
    kind: choice
    title: What a store can offer during a partition
    credits: 2
    options:
      a: strong consistency with answers on both sides
      b: strong consistency with answers on the side of the majority only
      c: causal consistency with answers on both sides
      d: eventual consistency with answers on both sides
      e: strong consistency for reads on both sides while the majority goes on writing
    key: [b, c, d]
    hint: Let one side write and the other read afterwards. Which promises does the old value break?
  - id: 3c
    title: The smallest read quorum
    credits: 2
    whole: true
    exact: true
    key: replicas - write_quorum + 1
    hint: The read has to reach at least one replica that the write reached, whichever those were.
  - id: 3d.timeout
    kind: choice
    title: A client sends an order once, and waits for the reply without a timeout
    credits: 1
    options: &fallacies
      reliable: the network is reliable
      latency: latency is zero
      bandwidth: bandwidth is infinite
      secure: the network is secure
      topology: topology does not change
      administrator: there is one administrator
      cost: transport cost is zero
      homogeneous: the network is homogeneous
    key: reliable
    hint: &hint3d Ask what has to be true of the network for this to work every time.
  - id: 3d.address
    kind: choice
    title: A service looks up its database's address when it starts, and keeps it for months
    credits: 1
    options: *fallacies
    key: topology
    hint: *hint3d
  - id: 3e.singly
    title: The records, one request after another
    credits: 2
    unit: s
    key: requests * (round_trip + record_size / bandwidth)
    hint: Each request costs a round trip and the time for its bytes.
  - id: 3e.batched
    title: The records in one request
    credits: 2
    unit: s
    key: round_trip + requests * record_size / bandwidth
    hint: There is one round trip, and as many bytes as before.

mistakes:
  - code: stale-read-taken-for-strong
    says: The read began after the write had ended, so strong consistency demands the new value.
    gives:
      3a.one: strong
  - code: cause-overlooked
    says: B had read x = 1 before it wrote y, so whoever sees y = 1 has to see x = 1.
    gives:
      3a.two: causal
  - code: overlap-overlooked
    says: A read that overlaps a write may take effect before it or after it.
    gives:
      3a.three: [causal, eventual]
  - code: concurrent-writes-ordered
    says: Neither write knew of the other, so causal consistency lets each reader have an order of their own.
    gives:
      3a.four: eventual
  - code: quorums-only-touch
    says: With R + W = N the read can miss every replica that was written.
    gives:
      3c: key - 1
  - code: bandwidth-is-infinite
    says: The bytes take time too.
    gives:
      3e.singly: requests * round_trip
  - code: latency-is-zero
    says: Every request takes a round trip, however few bytes it has.
    gives:
      3e.singly: requests * record_size / bandwidth
