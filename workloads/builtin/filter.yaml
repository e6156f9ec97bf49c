description: A filter whose work-items each send a varying number of values through a pipe
source: filter.cl
params:
  items: 262144
  span: 8         # values that a work-item tests at a time; the pipe must hold this many
  percent: 30     # of the values pass
  groups: 8       # on each side
buffers:
  input: {type: uint, count: items, init: random, max: 100}
  finished: {type: uint, count: 1}    # producer work-items that have ended
  sent: {type: uint, count: 2}        # number and checksum of the values that passed
  received: {type: uint, count: 2}    # and of those that arrived
pipes:
  passed: {packets: 8192}
launches:
  - {kernel: filter, queue: a, global: [groups * 64], local: [64], args: [input, items, span, percent, passed, sent, finished]}
  - {kernel: gather, queue: b, global: [groups * 64], local: [64], args: [passed, finished, groups * 64, received]}
expect:
  finished: {values: [groups * 64]}
  received: {same_as: sent}
