source: scatter.cl
params: {stride: 1, mib: 8, groups: 1056, rounds: 4}
buffers:
  dst: {type: float, count: mib * 262144}
launches:
  - kernel: scatter
    global: [groups * 256]
    local: [256]
    args: [dst, stride, mib * 262144 - 1, rounds]
