1a:
1b:
1c:
1d:
  step 1:
  step 2:
  step 3:
1e:
  route:
  partners:
1f:
1g:
1h:
1i:
1j:
