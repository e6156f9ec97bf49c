source: fill.cl
params: {mib: 8}
buffers:
  dst: {type: uint, count: mib * 262144}
launches:
  - kernel: fill
    global: [mib * 65536]
    local: [256]
    args: [dst]
