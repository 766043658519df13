1a: local
1b: private
1c: sub-group
1d: cuda, sycl
1e: opencl, sycl
1f: stream, in-order, accessors
1g:
  global_size: 1024, 608
  grid: 32, 76
  idle: 18989
1h:
  group: 9, 10
  local_linear_id: 205

2a:
  bytes: 8 GB
  least_time: 32 ms, 11.43 ms, 5 ms
2b:
  efficiency: 29.1 %, 65.3 %, 62.5 %
  portability: 45.7 %
2c:
  efficiency: 40 %, 80 %, 75 %
  portability: 59.0 %
2d: zero
2e: cpu

3a:
  cpu: 252 kJ
  gpu: 36 kJ
3b: 300 kWh
3c: 52.5
3d:
  power: 274.1 W
  compute_bound: 32.89 kJ
  memory_bound: 21.93 kJ
3e: 1.326 GHz
