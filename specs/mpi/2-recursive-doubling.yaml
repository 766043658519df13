id: "2"
title: Recursive doubling, step by step
credits: 9

questions:
  - id: 2a.step1
    kind: sequence
    title: The receivers in step 1
    credits: 1
    binary: 4
    any_order: true
    key: doubling_receivers(source, 4, 1)
    hint: &receivers Take every node that has the message before the step, and flip the step's bit. Step 1 flips the leftmost.
  - id: 2a.step2
    kind: sequence
    title: The receivers in step 2
    credits: 1
    binary: 4
    any_order: true
    key: doubling_receivers(source, 4, 2)
    hint: *receivers
  - id: 2a.step3
    kind: sequence
    title: The receivers in step 3
    credits: 2
    binary: 4
    any_order: true
    key: doubling_receivers(source, 4, 3)
    hint: *receivers
  - id: 2a.step4
    kind: sequence
    title: The receivers in step 4
    credits: 2
    binary: 4
    any_order: true
    key: doubling_receivers(source, 4, 4)
    hint: *receivers
  - id: 2b.step
    title: The step in which one node receives
    credits: 1
    whole: true
    exact: true
    key: doubling_step(source, 4, leaf)
    hint: Its label is reached when the last bit that differs from the root's has been flipped.
  - id: 2b.sender
    kind: sequence
    title: The node that sends to it
    credits: 1
    binary: 4
    key: "[doubling_sender(source, leaf)]"
    hint: Flip back the bit of the step in which it receives.
  - id: 2c
    title: The messages of a broadcast on the large hypercube
    credits: 1
    whole: true
    exact: true
    key: nodes - 1
    hint: Count the receivers.

mistakes:
  - code: lowest-dimension-first
    says: This broadcast begins with the highest dimension, which is the leftmost bit.
    gives:
      2a.step1: xor([1], source)
      2a.step2: xor(range(2, 3), source)
      2a.step3: xor(range(4, 7), source)
      2a.step4: xor(range(8, 15), source)
      2b.step: floor(log2(leaf_bits)) + 1
  - code: holders-for-receivers
    says: Only the nodes that receive in the step are asked for, not those that had the message before.
    gives:
      2a.step1: xor(8 * range(0, 1), source)
      2a.step2: xor(4 * range(0, 3), source)
      2a.step3: xor(2 * range(0, 7), source)
      2a.step4: range(0, 15)
  - code: steps-for-messages
    says: That is the number of steps. In each step, every node that has the message sends one.
    gives:
      2c: log2(nodes)
  - code: root-receives
    says: The root has the message already.
    gives:
      2c: nodes
