description: Three kernels in a chain of two pipes, one packet per work-item at a time
source: pipeline.cl
params:
  items: 262144
  groups: 8       # in each stage; few, so that all three fit on the device together
buffers:
  input: {type: uint, count: items, init: random, max: 1000000000}
  output: {type: uint, count: items}
pipes:
  plain: {packets: 2048}
  coded: {packets: 2048}
launches:         # a queue each, so the three overlap
  - {kernel: load, queue: a, global: [groups * 64], local: [64], args: [input, plain, items]}
  - {kernel: encode, queue: b, global: [groups * 64], local: [64], args: [plain, coded, items]}
  - {kernel: decode, queue: c, global: [groups * 64], local: [64], args: [coded, output, items]}
expect:
  output: {same_as: input}
