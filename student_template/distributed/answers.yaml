# Write each answer after its colon. For a choice, write the option's label; for several, put commas
# between them. Any question may also have a line `why:` with your reasoning.
1a:  # one number for each event
  a:
  b:
  c:
  d:
  e:
  f:
  g:
  h:
  i:
  j:
  k:
1b:  # three numbers for each event, such as 0, 2, 1
  a:
  b:
  c:
  d:
  e:
  f:
  g:
  h:
  i:
  j:
  k:
1c:
  first:
  second:
  third:
  fourth:
1d:
1e:
1f:
1g:

2a:
  card:
  memory:
  power:
2b:
  copies:
  crash:
  byzantine:
2c:
  crash:
  byzantine:
2d:
2e:
2f:

3a:
  one:
  two:
  three:
  four:
3b:
3c:
3d:
  timeout:
  address:
3e:  # with units
  singly:
  batched:
