format: 1
solutions:
  - {name: coalesced, part: "2", finds: [too-slow, assertion-failed], folder: solutions/coalesced}
  - {name: tiles, part: ["2", "3"], finds: [too-slow], folder: solutions/tiles}
  - {name: a column in registers, part: "2", finds: [too-slow], folder: solutions/columns}
  - {name: fragments from global memory, part: "3", finds: [too-slow], folder: solutions/fragments}
  - {name: staged in shared memory, part: "3", finds: [too-slow], folder: solutions/staged}
  - name: copies that are not waited for
    part: "3"
    finds: [data-race, needs-right-result]
    edits:
      - {file: hgemm.cu, replace: "__pipeline_wait_prior(0);", with: ""}
