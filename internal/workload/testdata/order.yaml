source: order.cl
params: {total: 1, size: 64, write_scope: 0, write_count: 1, writers: 1, read_scope: 0, read_count: 1, readers: 1}
buffers:
  log: {type: uint, count: total * 4}
pipes:
  link: {packets: 1}
launches:
  - {kernel: produce, queue: a, global: [writers * size], local: [size], args: [link, write_scope, write_count, total]}
  - {kernel: consume, queue: b, global: [readers * size], local: [size], args: [link, read_scope, read_count, total, log]}
