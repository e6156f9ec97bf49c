source: inflight.cl
params: {groups: 528, rounds: 32}
buffers:
  zeros: {type: uint, count: groups * 256 * rounds}
  out: {type: uint, count: groups * 256}
launches:
  - kernel: inflight
    global: [groups * 256]
    local: [256]
    args: [zeros, out, rounds]
