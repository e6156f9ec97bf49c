source: scan.cl
params: {items: 1048576}
buffers:
  src: {type: uint, count: items, init: random, max: 100}
  dst: {type: uint, count: items}
launches:
  - kernel: scan
    global: [items]
    local: [256]
    args: [src, dst]
