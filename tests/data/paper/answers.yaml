1a: a
1b: [crash, omission]
1c: [3, 4, 8, 10]
1d:
  step 1: 4, 2, 5, 3
  step 2: 7, 3, 9, 5
  step 3: 10, 4, 13, 7
1e:
  route: 000 -> 001 -> 101
  partners: [1, 2, 4]
1f: [1.5 us, 2.5 us]
1g: 0
1h: yes
1i: 40961
1j: 2.41 us
