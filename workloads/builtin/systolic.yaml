description: A matrix product on a grid of autorun kernels
source: systolic.cl
options: -DSIZE=${size}
params:
  size: 4       # of the grid and of the product; another needs clang
  terms: 1024   # in each of the product's sums
buffers:
  a: {type: uint, count: terms * size, init: random, max: 1000}
  b: {type: uint, count: terms * size, init: random, max: 1000}
  c: {type: uint, count: size * size}
  wanted: {type: uint, count: size * size}
launches:
  - {kernel: feed_a, queue: a, args: [a, terms]}
  - {kernel: feed_b, queue: b, args: [b, terms]}
  - {kernel: collect, queue: c, args: [c]}
  - {kernel: plain, queue: c, global: [size, size], measure: false, args: [a, b, terms, wanted]}
expect:
  c: {same_as: wanted}
