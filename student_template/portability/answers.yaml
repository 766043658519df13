# Write each value after its colon, with its unit: 3.4 ms, 48 kJ, 93 %.
# Separate the entries of a list, and several choices, by commas: 12 ms, 5 ms, 2 ms.
# Any question may also have a line `why:` with your reasoning.
1a:
1b:
1c:
1d:
1e:
1f:
1g:
  global_size:
  grid:
  idle:
1h:
  group:
  local_linear_id:

2a:
  bytes:
  least_time:
2b:
  efficiency:
  portability:
2c:
  efficiency:
  portability:
2d:
2e:

3a:
  cpu:
  gpu:
3b:
3c:
3d:
  power:
  compute_bound:
  memory_bound:
3e:
