# Write each value after its colon, with its unit if it has one: 12, 75 %, 2.5 FLOP/B, 3 TFLOP/s, 0.4 ms.
# For a choice write the label. Separate several labels or numbers by commas.
1a:
  blocks:
  idle:
1b:
  index:
  warp:
  lane:
1c:
  warps:
1d:
  issued:
  active:
1e:

2a:
  by_threads:
  by_registers:
  by_shared:
  occupancy:
2b:
  occupancy:
2c:
  window:
  weights:
  counts:
  totals:

3a:
  shifted:
  strided:
  used:
  member:
3b:
  load:
  store:
3c:
  banks:
  strided:
  repeated:
3d:
  plain:
  padded:
3e:

4a:
  ridge:
4b:
  intensity:
  rate:
4c:
  intensity:
  rate:
  width:
4d:
  time:
4e:
