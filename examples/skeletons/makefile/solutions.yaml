# yaml-language-server: $schema=schema.json
# Changes to reference/, and what each has to cost. `warpmark validate` tries them.
format: 1
solutions:
  - name: one block
    finds: [too-slow]
    edits: [{file: render.cu, replace: "(size * size + 255) / 256", with: "1"}]
  - name: misses a lamp
    finds: [wrong-output, needs-right-result]
    edits: [{file: render.cu, replace: "int k = 0", with: "int k = 1"}]
