1a: 10111 10100 10010 11110 00110
1b: 4
1c: 10110 10111 10101 11101 01101
1d:
  links: 448
  diameter: 7
  bisection: 64

2a:
  step1: 1110
  step2: 0010 1010
  step3: 0100 1100 0000 1000
  step4: 0111 1111 0011 1011 0101 1101 0001 1001
2b:
  step: 3
  sender: 1110
2c: 127

3a: 60 us
3b: 7.62 ms
3c: 420 us
3d: 18.14
3e: 359.4 us
3f: 3489
3g:
  blocking: 160 us
  overlapped: 100 us

4a:
  step 1: 4 4 10 10 9 9 14 14
  step 2: 14 14 14 14 23 23 23 23
  step 3: 37 37 37 37 37 37 37 37
4b:
  step 1: 3 4 4 10 2 9 9 14
  step 2: 3 4 8 14 2 9 18 23
  step 3: 3 4 8 14 16 23 32 37
4c: 896
4d:
  a: unsafe
  b: deadlock
  c: safe
  d: unsafe
