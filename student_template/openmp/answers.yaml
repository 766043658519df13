# Write each value after its colon, with its unit if it has one: 7.5, 35 %, 12 ms.
# For a choice write the option's label, and for several a list: [one, another].
1a:
1b:
1c:
1d:
1e:
1f:
1g:
1h:

2a:
2b:
2c:
2d:
2e:
2f:
2g:

3a:
  tiles:
  cells:
  sockets:
  neighbours:
3b:
  video:
  puzzle:
  log:
  study:
3c:
  blocks:
  pool:
3d:
3e:

# Write your text on indented lines below `why: |`.
4a:
  why: |
4b:
  why: |
