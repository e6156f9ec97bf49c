source: frontier.cl
params: {vertices: 524288}
buffers:
  level: {type: uint, count: vertices, init: random, max: 4}
  degree: {type: uint, count: vertices, init: random, max: 16}
  edges: {type: uint, count: vertices * 16, init: random, max: vertices}
  reached: {type: uint, count: vertices}
launches:
  - kernel: frontier
    global: [vertices]
    local: [256]
    args: [level, degree, edges, reached]
