source: paths.cl
params: {side: 1536, via: 7}
buffers:
  distance: {type: uint, count: side * side, init: random, max: 1000}
launches:
  - kernel: paths
    global: [side, side]
    local: [16, 16]
    args: [distance, side, via]
