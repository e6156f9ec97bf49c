source: particles.cl
params: {count: 262144}
buffers:
  state: {type: double, count: count * 6, init: random}
launches:
  - kernel: particles
    global: [count]
    local: [128]
    args: [state, 0.01]
