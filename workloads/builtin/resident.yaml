description: A producer and a consumer of many work-groups, with a limit on how many are resident
source: resident.cl
params:
  groups: 1024      # in each kernel
  producers: 2      # the most that are resident at once
  consumers: groups
buffers:
  input: {type: uint, count: groups * 64, init: random}
  output: {type: uint, count: groups * 64}
pipes:
  link: {packets: 8192}
launches:
  - {kernel: produce, queue: a, global: [groups * 64], local: [64], max_groups: producers, args: [input, link]}
  - {kernel: consume, queue: b, global: [groups * 64], local: [64], max_groups: consumers, args: [link, output]}
expect:
  output: {same_as: input}
