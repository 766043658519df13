1a:
  time: 7.2 ms
1b:
  words: 0.375
  share: 66.7 %
1c:
  intensity: 48 FLOP/B
1d: rows, square
