source: uneven.cl
options: -cl-std=CL2.0
buffers:
  out: {type: uint, count: 29 * 17 * 8}
launches:
  - {kernel: uneven, global: [29, 17], local: [12, 7], offset: [5, 1000], args: [out]}
