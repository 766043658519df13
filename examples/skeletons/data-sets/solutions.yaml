# yaml-language-server: $schema=schema.json
# Changes to reference/, and what each has to cost. `warpmark validate` tries them.
format: 1
solutions:
  - name: divides by 9 at the edges
    finds: [wrong-output]
    edits: [{file: blur.cu, replace: "(sum + count / 2) / count", with: "(sum + count / 2) / 9"}]
  - name: rounds down
    finds: []
    edits: [{file: blur.cu, replace: "(sum + count / 2) / count", with: "sum / count"}]
