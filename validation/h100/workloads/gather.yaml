source: gather.cl
params: {items: 1048576, entries: 16777216}
buffers:
  table: {type: float, count: entries, init: 1}
  places: {type: uint, count: items, init: random, max: entries}
  out: {type: float, count: items}
launches:
  - kernel: gather
    global: [items]
    local: [256]
    args: [table, places, out]
