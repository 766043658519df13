1a:
  blocks: 3024       # 63 x 48
  idle: 18885        # 1008 x 768 - 1003 x 753
1b:
  index: 119682      # (7 x 16 + 7) x 1003 + 20 x 16 + 5
  warp: 3            # thread 7 x 16 + 5 = 117 = 3 x 32 + 21
  lane: 21
1c:
  warps: 439         # 377 along the right edge, and 62 more along the bottom
1d:
  issued: 80
  active: 31.25 %    # (4 x 60 + 28 x 20) / (32 x 80)
1e: odd, below48

2a:
  by_threads: 6
  by_registers: 5    # 65536 / 12288 = 5.3
  by_shared: 4       # 100 / 21 = 4.8
  occupancy: 66.67 %
2b:
  occupancy: 33.33 % # 16 blocks of one warp
2c:
  window: local
  weights: constant
  counts: shared
  totals: global

3a:
  shifted: 5         # bytes 12 to 139
  strided: 12        # bytes 0 to 375
  used: 33.33 %
  member: 32
3b:
  load: 4            # two rows of 64 bytes
  store: 16          # sixteen rows of 8 bytes
3c:
  banks: 0, 12, 24, 4, 16, 28, 8, 20
  strided: 4
  repeated: 1
3d:
  plain: 8           # banks 0, 1, 16 and 17
  padded: 2          # words 0 and 15 x 17 + 1 meet in bank 0
3e: wider1, xor

4a:
  ridge: 40 FLOP/B
4b:
  intensity: 0.25 FLOP/B
  rate: 200 GFLOP/s
4c:
  intensity: 4 FLOP/B
  rate: 3.2 TFLOP/s
  width: 160
4d:
  time: 0.64 ms
4e: tile, bandwidth, half
