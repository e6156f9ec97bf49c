source: stencil3d.cl
params: {side: 384, depth: 16}
buffers:
  src: {type: float, count: side * side * depth, init: random}
  dst: {type: float, count: side * side * depth}
launches:
  - kernel: stencil
    global: [side, side]
    local: [64, 4]
    args: [src, dst, side, depth]
