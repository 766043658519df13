# Write each value after its colon, with its unit if it has one: 0.5, 75 %, 2.5 FLOP/B, 0.4 ms.
# For a choice write the label. Separate several labels by commas.
1a:
  time:
1b:
  words:
  share:
1c:
  intensity:
1d:
