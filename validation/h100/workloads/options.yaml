source: options.cl
params: {items: 2097152}
buffers:
  spots: {type: float, count: items, init: random}
  strikes: {type: float, count: items, init: random}
  terms: {type: float, count: items, init: random}
  calls: {type: float, count: items}
  puts: {type: float, count: items}
launches:
  - kernel: options
    global: [items]
    local: [128]
    args: [spots, strikes, terms, calls, puts, 0.02, 0.3]
