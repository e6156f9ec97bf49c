source: mandelbrot.cl
params: {side: 768, most: 128}
buffers:
  out: {type: uint, count: side * side}
launches:
  - kernel: mandelbrot
    global: [side, side]
    local: [16, 8]
    args: [out, side, most]
