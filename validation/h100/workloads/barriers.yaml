source: barriers.cl
params: {groups: 1, width: 256, rounds: 256}
buffers:
  out: {type: uint, count: groups * width}
launches:
  - kernel: barriers
    global: [groups * width]
    local: [width]
    args: [out, rounds]
