# yaml-language-server: $schema=schema.json
# Changes to reference/, and what each has to cost. `warpmark validate` tries them.
format: 1
solutions:
  - name: two blocks
    finds: [too-slow]
    edits: [{file: distances.cu, replace: "(n * n + 127) / 128", with: "2"}]
  - name: no square root
    finds: [wrong-result, needs-right-result]
    edits: [{file: distances.cu, replace: "sqrtf(sum)", with: "sum"}]
