source: bitonic.cl
params: {items: 4194304, run: 1024, reach: 4}
buffers:
  keys: {type: uint, count: items, init: random}
launches:
  - kernel: bitonic
    global: [items / 2]
    local: [256]
    args: [keys, run, reach]
