id: "2"
title: Amdahl and Gustafson
credits: 12

questions:
  - id: 2a
    title: Speed-up by Amdahl's law
    credits: 2
    key: amdahl_speedup(serial_share, amdahl_p)
    hint: The serial share takes as long as before, and the rest is divided by the cores.
  - id: 2b
    title: Its limit
    credits: 1
    key: 1 / serial_share
    hint: With endless cores, only the serial share is left.
  - id: 2c
    title: Cores for the wanted speed-up
    credits: 2
    whole: true
    exact: true
    key: amdahl_cores(serial_share, wanted_speedup)
    hint: Solve Amdahl's law for the cores, and round up.
  - id: 2d
    title: The largest serial share
    credits: 2
    unit: "%"
    key: amdahl_serial_share(large_speedup, large_p)
    hint: Solve Amdahl's law for the serial share.
  - id: 2e
    title: Scaled speed-up
    credits: 2
    key: gustafson_speedup(scaled_share, large_p)
    hint: Work out how long one core would need for what all cores do in a unit of time.
  - id: 2f
    title: That job's serial share on one core
    credits: 2
    unit: "%"
    key: scaled_share / $2e
    hint: The serial part takes as long as before, but the whole run takes 2e times as long.
  - id: 2g
    kind: choice
    title: Why the laws differ
    credits: 1
    options:
      hardware: Gustafson assumes faster communication.
      size: Amdahl keeps the problem's size fixed, and Gustafson the time of the run.
      time: Amdahl keeps the time of the run fixed, and Gustafson the problem's size.
      error: Amdahl's law holds only for few cores.
    key: size
    hint: Ask what stays the same in each law when cores are added.

mistakes:
  - code: shares-swapped
    says: It is the parallel share that is divided by the cores.
    gives:
      2a: amdahl_speedup(1 - serial_share, amdahl_p)
  - code: gustafson-for-amdahl
    says: The problem's size is fixed here, so this is Amdahl's law.
    gives:
      2a: gustafson_speedup(serial_share, amdahl_p)
  - code: limit-of-parallel-share
    says: What remains with endless cores is the serial share, not the parallel one.
    gives:
      2b: 1 / (1 - serial_share)
  - code: rounded-down
    says: With so many cores the speed-up is just short. Round up.
    gives:
      2c: key - 1
  - code: serial-time-alone
    says: The parallel share still takes some time on these cores.
    gives:
      2d: 1 / large_speedup
  - code: amdahl-for-gustafson
    says: This share was measured on all cores, so this is Gustafson's law.
    gives:
      2e: amdahl_speedup(scaled_share, large_p)
  - code: share-unchanged
    says: On one core the parallel part takes far longer, so the serial share shrinks.
    gives:
      2f: scaled_share
