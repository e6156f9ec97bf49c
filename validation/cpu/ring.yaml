# The first pair of launches warms the caches. The second pair is measured.
source: ring.cl
params: {kib: 256, warm: 256, chunks: 4096}
buffers:
  slots: {type: uint, count: kib * 256}
  early: {type: uint, count: 64}
  counts: {type: uint, count: 64}
  sums: {type: uint, count: 8}
launches:
  - {name: fill, kernel: produce, queue: a, global: [8], local: [8], args: [slots, early, kib, warm], measure: false}
  - {name: empty, kernel: consume, queue: b, global: [8], local: [8], args: [slots, early, kib, warm, sums], measure: false}
  - {kernel: produce, queue: a, after: [empty], global: [8], local: [8], args: [slots, counts, kib, chunks]}
  - {kernel: consume, queue: b, global: [8], local: [8], args: [slots, counts, kib, chunks, sums]}
