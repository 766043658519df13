format: 1
solutions:
  - name: tiles of 16 with padding
    part: "5"
    finds: []
    edits:
      - {file: transpose.cu, replace: "kTile = 32", with: "kTile = 16"}
  - name: no padding
    part: "5"
    finds: [bank-conflicts]
    edits:
      - {file: transpose.cu, replace: "kTile + 1", with: "kTile"}
  - name: strided stores
    part: "5"
    finds: [uncoalesced]
    edits:
      - file: transpose.cu
        replace: "if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];"
        with: "if (top + y < rows && left + x < columns) out[(left + x) * rows + top + y] = tile[y][x];"
  - name: the load's guard on the store
    part: "5"
    finds: [some-sizes]
    edits:
      - {file: transpose.cu, replace: "left + y < columns && top + x < rows", with: "top + y < rows && left + x < columns"}

  # Its results are right, which holds the reference against a plain loop.
  - {name: added on the host, part: "6", finds: [work-on-host], folder: solutions/on-host}
  - name: shared memory taken for zeros
    part: "6"
    finds: [some-sizes]
    edits:
      - {file: reduce.cu, replace: "partial[t] = (i < n ? in[i] : 0)", with: "if (i < n) partial[t] = in[i]"}
  - name: an atomic for each thread
    part: "6"
    finds: [too-slow]
    edits:
      - {file: reduce.cu, replace: "half = kThreads / 2", with: "half = 0"}
      - {file: reduce.cu, replace: "if (t == 0) atomicAdd(sum, partial[0])", with: "atomicAdd(sum, partial[t])"}

  - {name: by Blelloch's tree, part: "7", finds: [], folder: solutions/blelloch}
  - {name: in global memory, part: "7", finds: [excess-traffic], folder: solutions/global-steps}

  - name: no second barrier
    part: "8"
    finds: [data-race]
    edits:
      - {file: matmul.cu, replace: "__syncthreads();  // before", with: "// before"}
  - {name: without tiles, part: "8", finds: [excess-traffic], folder: solutions/untiled}
