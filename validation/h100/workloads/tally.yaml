source: tally.cl
options: -DSHARED=${shared}
params: {shared: 0, bins: 256, groups: 528, rounds: 4}
buffers:
  out: {type: uint, count: 1048576}
launches:
  - kernel: tally
    global: [groups * 256]
    local: [256]
    args: [out, bins, rounds]
