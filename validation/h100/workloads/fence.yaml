source: fence.cl
options: -cl-std=CL2.0 -DSTORES=${stores}
params: {stores: 1, groups: 1, width: 32, rounds: 32}
buffers:
  out: {type: uint, count: groups * width * rounds * stores + 1}
launches:
  - kernel: fence
    global: [groups * width]
    local: [width]
    args: [out, rounds]
