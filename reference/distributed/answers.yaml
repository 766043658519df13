1a: [1, 2, 2, 1, 3, 4, 5, 4, 5, 5, 6]
1b:
  a: 0, 1, 0
  b: 0, 1, 1
  c: 0, 2, 0
  d: 1, 0, 0
  e: 0, 1, 2
  f: 0, 1, 3
  g: 0, 2, 4
  h: 0, 3, 2
  i: 2, 1, 3
  j: 0, 4, 2
  k: 3, 1, 3
1c:
  first: concurrent
  second: before
  third: after
  fourth: concurrent
1d: c, g, h, j
1e: 6
1f: b
1g: b, e

2a:
  card: omission
  memory: byzantine
  power: crash
2b:
  copies: 4
  crash: 7
  byzantine: 10
2c:
  crash: 5
  byzantine: 3
2d: a, d, e
2e: termination
2f: 1.5625

3a:
  one: causal
  two: eventual
  three: strong
  four: causal
3b: b, c, d
3c: 3
3d:
  timeout: reliable
  address: topology
3e:
  singly: 9 s
  batched: 1.04 s
