# Write each value after its colon: a time with its unit (3.4 us), labels in binary (0110 1110),
# a row as its numbers (1 2 3), and a choice by its word.
1a:
1b:
1c:
1d:
  links:
  diameter:
  bisection:

2a:
  step1:
  step2:
  step3:
  step4:
2b:
  step:
  sender:
2c:

3a:
3b:
3c:
3d:
3e:
3f:
3g:
  blocking:
  overlapped:

4a:
  step 1:
  step 2:
  step 3:
4b:
  step 1:
  step 2:
  step 3:
4c:
4d:
  a:
  b:
  c:
  d:
