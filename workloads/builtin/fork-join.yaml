description: A stream that forks and joins again, and deadlocks if its short branch is too shallow
source: fork-join.cl
params:
  block: 48     # the channel direct must hold this many, and holds 64; try --set params.block=100
  blocks: 100
buffers:
  input: {type: uint, count: blocks * block, init: iota}
  output: {type: long, count: blocks * block}
  check: {type: long, count: 1}
launches:
  - {kernel: fork, queue: a, args: [input, blocks * block]}
  - {kernel: add_up, queue: b, args: [blocks, block]}
  - {kernel: join, queue: c, args: [output, blocks, block, check]}
expect:         # result i of every block is block * (i - (block - 1) / 2)
  output: {values: [block * (1 - block) / 2]}
  check: {values: [block * block * (block * block - 1) / 12 * blocks]}
