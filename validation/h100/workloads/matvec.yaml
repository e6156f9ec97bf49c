source: matvec.cl
params: {rows: 16384, columns: 200}
buffers:
  matrix: {type: float, count: rows * columns, init: random}
  xs: {type: float, count: columns, init: random}
  ys: {type: float, count: rows}
launches:
  - kernel: matvec
    global: [rows]
    local: [128]
    args: [matrix, xs, ys, columns]
