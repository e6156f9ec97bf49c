description: The cost of small work-groups, of divergence and of strided reads
source: lanes.cl
params:
  test: compute     # or gather
  items: 8K         # a power of two, as are the next three
  local: 64
  paths: 1          # for compute: how many ways neighbouring work-items branch
  stride: 1         # for gather: elements between neighbours' reads
  rounds: 4         # of work in compute
buffers:
  input: {type: uint, count: items, init: iota}
  output: {type: uint, count: items}
  wanted: {type: uint, count: items, init: iota}
launches:
  - {when: test == "compute", kernel: compute, global: [items], local: [local], args: [input, output, paths, rounds]}
  - {when: test == "gather", kernel: gather, global: [items], local: [local], args: [input, output, stride]}
  - {when: test == "gather", kernel: expected, global: [items], args: [wanted, stride], measure: false}
expect:
  output: {same_as: wanted}
