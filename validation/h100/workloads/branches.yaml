source: branches.cl
params: {groups: 1, width: 32, last: 1024}
buffers:
  out: {type: uint, count: groups * width}
launches:
  - kernel: branches
    global: [groups * width]
    local: [width]
    args: [out, last]
