description: A histogram of bytes in on-chip RAM
source: histogram.cl
options: -DCOPIES=${copies}
params: {copies: 1, count: 256K}
buffers:
  bytes: {type: uchar, count: count, init: iota}
  totals: {type: uint, count: 256}
  wanted: {type: uint, count: 256, init: count / 256}
launches:
  - {kernel: histogram, args: [bytes, totals, count]}
expect:
  totals: {same_as: wanted}
