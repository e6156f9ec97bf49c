source: sobel.cl
params: {side: 1536}
buffers:
  image: {type: uchar, count: (side + 2) * (side + 2), init: random}
  edges: {type: uchar, count: side * side}
launches:
  - kernel: sobel
    global: [side, side]
    local: [32, 8]
    args: [image, edges, side]
