source: convolve.cl
params: {side: 1024}
buffers:
  image: {type: float, count: (side + 4) * (side + 4), init: random}
  mask: {type: float, count: 25, init: random}
  out: {type: float, count: side * side}
launches:
  - kernel: convolve
    global: [side, side]
    local: [16, 16]
    args: [image, mask, out, side]
