id: "4"
title: A vector clock
credits: 15

program:
  toolchain: cpp
  files: [vector_clock.cpp]
  harness: [harness/vector_clock_main.cpp, harness/vector_clock.hpp]
  # Entries are multiples of 2^shift, or one more. `latest` gets lists of up to `versions`, or is not called.
  arguments: [processes, shift, versions]
  limits: {cpu_time: 2 s}
  cases:
    - {name: three processes, arguments: {processes: 3, shift: 0, versions: 0}}
    - {name: one process, arguments: {processes: 1, shift: 0, versions: 0}}
    - {name: many processes, arguments: {processes: 9, shift: 0, versions: 0}}
    - {name: large counts, arguments: {processes: 2, shift: 61, versions: 0}}
    - name: versions
      arguments: {processes: 3, shift: 0, versions: 6}
      failures_count_as: wrong-latest
  deductions:
    wrong-tick:
      credits: 6
      meaning: "`tick` leaves another clock than the rule gives. This covers `receive` too."
      hint: Only the process's own entry changes.
    wrong-receive:
      credits: 4
      meaning: "`receive` leaves another clock than the rule gives."
      hint: Take the maximum in every entry, and then count the receipt as an event.
    wrong-compare:
      credits: 9
      meaning: "`compare` gives the wrong order. This covers `latest` too."
      hint: >-
        0 is Before, 1 After, 2 Equal and 3 Concurrent. One clock is before another if no entry is
        greater and some entry is less; that is not the order of std::vector's operator <.
    wrong-latest:
      credits: 4
      meaning: "`latest` gives other versions than those that nothing came after."
      hint: A version goes only if it is Before another. Equal and concurrent ones stay, and the list may be empty.
    crashed:
      credits: 15
      meaning: It crashes.
      hint: A clock may have any length, so ask for its size.
    timeout:
      credits: 15
      meaning: It does not end.
      hint: An unsigned index that counts down never gets below 0.
    build-failed:
      credits: 15
      meaning: It does not compile.
      hint: Define all four functions, and no `main`.
    missing-file:
      credits: 15
      meaning: There is no vector_clock.cpp.
      hint: Keep the file's name.

checks:
  - {kind: clean-exit}
  - {kind: results, reports: [tick*], code: wrong-tick}
  - {kind: results, reports: [receive*], code: wrong-receive, follows_from: [wrong-tick]}
  - {kind: results, reports: [compare*], code: wrong-compare}
  - {kind: results, reports: [latest*], code: wrong-latest, case: versions, follows_from: [wrong-compare]}
