source: softmax.cl
params: {rows: 2048, columns: 1024}
buffers:
  src: {type: float, count: rows * columns, init: random}
  dst: {type: float, count: rows * columns}
launches:
  - kernel: softmax
    global: [rows * 128]
    local: [128]
    args: [src, dst, columns]
