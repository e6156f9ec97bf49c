description: A random sparse matrix in compressed rows, times a vector
source: spmv.cl
options: -DWIDTH=${width}
params: {width: 1, side: 512, nonzeros: 131149}
buffers:
  starts: {type: uint, count: side + 1}
  columns: {type: uint, count: nonzeros}
  entries: {type: float, count: nonzeros, init: 1}
  x: {type: float, count: side, init: iota}
  y: {type: float, count: side}
  wanted: {type: float, count: side}
launches:
  - {kernel: scatter, measure: false, args: [starts, columns, wanted, side, nonzeros]}
  - {kernel: spmv, global: [side], local: [64], args: [starts, columns, entries, x, y]}
expect:
  y: {same_as: wanted}
