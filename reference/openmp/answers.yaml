1a: 9.6
1b: 60 %
1c: 80 s
1d: 4.444 %
1e: 24.24 %
1f: 150
1g: imbalance
1h: [barrier, serial, repeated]

2a: 7.229
2b: 16.67
2c: 19
2d: 1.799 %
2e: 54.55
2f: 0.275 %
2g: size

3a:
  tiles: agglomeration
  cells: partitioning
  sockets: mapping
  neighbours: communication
3b:
  video: pipeline
  puzzle: task-pool
  log: producer-consumer
  study: master-worker
3c:
  blocks: 30 ms
  pool: 21 ms
3d: 63 ms
3e: 12 s

4a:
  why: >-
    Sorting each half is a task, and their merge waits for both. A merge halves its longer run, finds
    the place of the middle key in the other run by binary search, and merges the two pairs as tasks
    into separate parts of the output. A left key is placed before its equals in the right run, a
    right key behind its equals in the left, and the serial merge prefers the left, so equal keys keep
    their order. Below 4096 records there are no more tasks, since one costs as much as merging some
    hundred records. The work is of order n log n. A serial merge gives the span
    S(n) = S(n/2) + n, of order n, and so a parallelism of only log n. The parallel merge has the span
    log² n, since each split leaves at most 3/4 of the records, and the sort has log³ n.
4b:
  why: >-
    Without compare-and-swap, two threads can both read parent[v] = -1, both write it, and both list v,
    whose edges are then followed twice. With it exactly one succeeds. Each thread collects its claims
    in a batch, and reserves room for the batch behind the current level with one atomic addition.
    The barrier at the end of the parallel region separates the levels. Without it a vertex could be
    claimed from the next level before its parent in this one gets to it, and would lie too deep.
