description: Uneven outputs passed on by a pipe, a buffer, shared virtual memory or one fused kernel
source: expand.cl
params:
  way: pipe         # or buffer, svm, fused
  items: 16K        # a multiple of 64 and of spread
  mean: 4           # outputs for each work-item, of 16 bytes
  spread: 1         # a power of two: one work-item in this many has all their outputs
  rounds: 4         # of work on each output
  groups: 32        # in each stage
  producer: ""      # a device of the machine; by default its own choice
  consumer: ""
  count: items * mean
buffers:
  list: {type: uint4, count: 'way == "buffer" || way == "svm" ? count : 1'}
  used: {type: uint, count: 1}
  ready: {type: uint, count: ceil(count / 256)}
  total: {type: uint, count: 1}
pipes:
  link: {size: 256KiB}
x-produce: &produce {global: [groups * 64], local: [64], device: "${producer}"}
x-consume: &consume {global: [groups * 64], local: [64], device: "${consumer}"}
launches:
  - {<<: *produce, when: way == "pipe", kernel: to_pipe, queue: a, args: [items, spread, mean, link]}
  - {<<: *consume, when: way == "pipe", kernel: from_pipe, queue: b, args: [link, count, rounds, total]}

  - {<<: *produce, when: way == "buffer", kernel: to_buffer, queue: a, args: [items, spread, mean, list, used, null]}
  - {<<: *consume, when: way == "buffer", kernel: from_buffer, queue: b, after: [to_buffer], args: [list, null, count, rounds, total]}

  - {<<: *produce, when: way == "svm", kernel: to_buffer, queue: a, args: [items, spread, mean, list, used, ready]}
  - {<<: *consume, when: way == "svm", kernel: from_buffer, queue: b, args: [list, ready, count, rounds, total]}

  - {<<: *consume, when: way == "fused", kernel: fused, args: [items, spread, mean, rounds, total]}
expect:
  total: {values: [2 * count * (count + 2) % 2 ** 32]}    # the sum of 4n + 6
