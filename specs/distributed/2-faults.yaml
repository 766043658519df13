id: "2"
title: Faults and consensus
credits: 17

questions:
  - id: 2a.card
    kind: choice
    title: A server's network card drops some of its replies when it is busy
    credits: 1
    options: &models
      crash: a crash fault
      omission: an omission fault
      byzantine: a Byzantine fault
    key: omission
    hint: &hint2a Ask whether it stops for good, leaves something out, or says something false.
  - id: 2a.memory
    kind: choice
    title: A flipped bit makes a server tell two clients different balances
    credits: 1
    options: *models
    key: byzantine
    hint: *hint2a
  - id: 2a.power
    kind: choice
    title: A server loses power and is never switched on again
    credits: 1
    options: *models
    key: crash
    hint: *hint2a
  - id: 2b.copies
    title: Servers that keep a fixed file available
    credits: 1
    whole: true
    exact: true
    key: faults + 1
    hint: A server that still answers tells the truth, and the file never changes.
  - id: 2b.crash
    title: Servers for consensus under crashes
    credits: 1
    whole: true
    exact: true
    key: 2 * faults + 1
    hint: Those that are left have to be a majority.
  - id: 2b.byzantine
    title: Servers for consensus under Byzantine faults
    credits: 2
    whole: true
    exact: true
    key: 3 * faults + 1
    hint: Two quorums of n - f have to share a server that is not faulty.
  - id: 2c.crash
    title: Crashes that the cluster survives
    credits: 1
    whole: true
    exact: true
    key: floor((servers - 1) / 2)
    hint: Half of the servers are no majority.
  - id: 2c.byzantine
    title: Byzantine servers that the cluster survives
    credits: 2
    whole: true
    exact: true
    key: floor((servers - 1) / 3)
    hint: Solve the inequality of 2b for f, and round down.
  - id: 2d
    kind: choice
    title: What consensus guarantees
    credits: 3
    options:
      a: No two correct processes decide differently
      b: The value that most processes proposed is decided
      c: All correct processes decide at the same moment
      d: The value that is decided was proposed by some process
      e: Every correct process decides in the end
      f: Every process learns which of the others have crashed
    key: [a, d, e]
    hint: Hold each against the definition, and against a run in which one process is very slow.
  - id: 2e
    kind: choice
    title: What Paxos and Raft give up while messages are delayed without bound
    credits: 2
    options:
      agreement: two servers may decide differently
      validity: a value that nobody proposed may be decided
      termination: a decision may be put off for as long as that lasts
    key: termination
    hint: Which of the three can still be made good later?
  - id: 2f
    title: Sends until an acknowledgement arrives, on average
    credits: 2
    key: 1 / (1 - loss_rate)^2
    hint: A try succeeds if two packets arrive. The mean number of tries is 1 over that chance.

mistakes:
  - code: majority-is-not-enough
    says: A majority is enough against crashes. Faulty servers that lie can be in both of two majorities.
    gives:
      2b.byzantine: 2 * faults + 1
  - code: majority-is-not-enough
    says: Just under half is the bound for crashes. Against lies it is just under a third.
    gives:
      2c.byzantine: floor((servers - 1) / 2)
  - code: bound-is-strict
    says: The bound is strict. With exactly 3f servers, f liars can split the rest into two equal camps.
    gives:
      2b.byzantine: key - 1
  - code: bound-is-strict
    says: The bound is strict. With exactly 3f servers, f liars can split the rest into two equal camps.
    gives:
      2c.byzantine: key + 1
  - code: half-is-no-majority
    says: Two halves that cannot hear each other would both decide.
    gives:
      2c.crash: key + 1
  - code: consensus-is-no-vote
    says: Any proposed value may win, even one that a single process proposed.
    gives:
      2d: b
  - code: acknowledgement-never-lost
    says: The acknowledgement crosses the same network, and may be lost too.
    gives:
      2f: 1 / (1 - loss_rate)
