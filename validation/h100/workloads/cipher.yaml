source: cipher.cl
params: {count: 524288, rounds: 64}
buffers:
  blocks: {type: uint, count: count * 4, init: random}
launches:
  - kernel: cipher
    global: [count]
    local: [256]
    args: [blocks, rounds]
