description: Look-ups in a table of 1 KiB that is in global, constant, local or private memory
source: spaces.cl
params:
  space: global     # or constant, local, private
  items: 2K         # a multiple of 64
  passes: 2
buffers:
  table: {type: uint, count: 256, init: iota}
  sums: {type: uint, count: items}
  wanted: {type: uint, count: items, init: passes * 255 * 256 / 2}
launches:
  - {kernel: "in_${space}", global: [items], local: [64], args: [table, sums, passes]}
expect:
  sums: {same_as: wanted}
