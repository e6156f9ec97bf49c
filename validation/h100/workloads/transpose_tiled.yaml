source: transpose_tiled.cl
params: {side: 2048}
buffers:
  src: {type: float, count: side * side, init: random}
  dst: {type: float, count: side * side}
launches:
  - kernel: transpose
    global: [side, side / 4]
    local: [32, 8]
    args: [src, dst, side]
