format: 1
solutions:
  - name: the clock of the CPUs for the GPU
    part: "1"
    finds: [cpu-clock-on-gpu]
    edits:
      - {file: answers.yaml, replace: "single: 32.256 TFLOP/s", with: "single: 51.61 TFLOP/s"}
      - {file: answers.yaml, replace: "double: 2.016 TFLOP/s", with: "double: 3.2256 TFLOP/s"}

  - name: other units
    part: ["1", "2"]
    finds: []
    edits:
      - {file: answers.yaml, replace: 9.8304 TFLOP/s, with: 9830 GFLOP/s}
      - {file: answers.yaml, replace: 13.981 ms, with: 0.014 s}

  - name: one element a thread
    part: "4"
    finds: [no-grid-stride]
    edits: [{file: scale.cu, replace: "values[i] *= 2.0;", with: "values[i] *= 2.0; break;"}]

  - name: reads counted alone
    part: "4"
    finds: [bandwidth-wrong]
    edits: [{file: scale.cu, replace: "compute, 2.0 * ", with: "compute, "}]

  - name: no plot
    part: "5"
    finds: [missing-file]
    remove: [block_size.svg]
