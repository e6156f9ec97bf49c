source: lookups.cl
options: -DWORDS=${words} -DSHARED=${shared}
params: {words: 1, shared: 0, stride: 1, groups: 528, rounds: 192}
buffers:
  src: {type: float, count: 8192, init: random}
  out: {type: float, count: groups * 256}
launches:
  - kernel: lookups
    global: [groups * 256]
    local: [256]
    args: [src, out, stride, rounds]
