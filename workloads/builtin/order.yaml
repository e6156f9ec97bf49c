description: The cost and the order of per-item writes, work-group reservations and a single work-item
source: order.cl
params:
  groups: 16
  local: 256
  items: groups * local
buffers:
  numbers: &iota {type: uint, count: items, init: iota}
  numbers_b: *iota                          # a copy for each way, so that none finds its input cached
  numbers_c: *iota
  per_item: {type: uint, count: items}      # each is the numbers in the order in which they arrived
  per_group: {type: uint, count: items}
  single: {type: uint, count: items}
pipes:
  a: {packets: items}
  b: {packets: items}
  c: {packets: items}
launches:
  - {kernel: per_item, global: [items], local: [local], args: [numbers, a]}
  - {kernel: per_group, global: [items], local: [local], args: [numbers_b, b]}
  - {kernel: single, args: [numbers_c, c, items]}
  - {kernel: record, global: [64], local: [64], args: [a, per_item, items], measure: false}
  - {kernel: record, global: [64], local: [64], args: [b, per_group, items], measure: false}
  - {kernel: record, global: [64], local: [64], args: [c, single, items], measure: false}
expect:
  per_item: {same_as: numbers, unordered: true}
  per_group: {same_as: numbers, unordered: true}
  single: {same_as: numbers}
