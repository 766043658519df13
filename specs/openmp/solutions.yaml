format: 1
solutions:
  - {name: bottom-up sort without tasks, part: "5", finds: [], folder: solutions/other_style}
  - name: a merge that does not wait for its halves
    part: "5"
    finds: [data-race]
    edits: [{file: sort.cpp, replace: "#pragma omp taskwait  // for both halves", with: ""}]
  - name: a serial merge that is not stable
    part: "5"
    finds: [not-stable, serial-ending]
    edits:
      - {file: sort.cpp, replace: "if (left.size + right.size <= kLeastTask) return", with: "return"}
      - {file: sort.cpp, replace: "key < left.records[i].key", with: "key <= left.records[i].key"}

  - {name: a search in one parallel region, part: "6", finds: [], folder: solutions/other_style}
  - name: an atomic load and store for the compare-and-swap
    part: "6"
    finds: [wrong-result]
    edits:
      - file: bfs.cpp
        replace: "if (claim(parent, target, vertex)) batch[count++] = target;"
        with: >-
          if (__atomic_load_n(&parent[target], __ATOMIC_SEQ_CST) == -1) {
          __atomic_store_n(&parent[target], vertex, __ATOMIC_SEQ_CST); batch[count++] = target; }
  - name: a queue without atomics
    part: "6"
    finds: [data-race]
    edits: [{file: bfs.cpp, replace: "#pragma omp atomic capture", with: ""}]
  - name: claims in a critical section, and a scan of all vertices for each level
    part: "6"
    finds: [work-not-shared, excess-instructions]
    edits:
      - file: bfs.cpp
        replace: "if (claim(parent, target, vertex))"
        with: "_Pragma(\"omp critical\") if (claim(parent, target, vertex))"
      - file: bfs.cpp
        replace: "      int count = 0;"
        with: |
          int count = 0;
          #pragma omp for
          for (int v = 0; v < graph.vertices; ++v) __atomic_load_n(&parent[v], __ATOMIC_SEQ_CST);

  - name: slips on paper
    part: "2"
    finds: [gustafson-for-amdahl, rounded-down]
    edits:
      - {file: answers.yaml, replace: "2a: 7.229", with: "2a: 11.34"}
      - {file: answers.yaml, replace: "2c: 19", with: "2c: 18"}
