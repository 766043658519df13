1a:
  single: 9.8304 TFLOP/s
  double: 4.9152 TFLOP/s
1b:
  single: 8.064 TFLOP/s
  double: 0.504 TFLOP/s
1c:
  single: 32.256 TFLOP/s
  double: 2.016 TFLOP/s
1d:
  single: 6.19 PFLOP/s
  double: 387 TFLOP/s
