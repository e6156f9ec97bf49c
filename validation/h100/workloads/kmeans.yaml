source: kmeans.cl
params: {count: 131072, clusters: 8, features: 16}
buffers:
  points: {type: float, count: count * features, init: random}
  centres: {type: float, count: clusters * features, init: random}
  owner: {type: int, count: count}
launches:
  - kernel: nearest
    global: [count]
    local: [256]
    args: [points, centres, owner, clusters, features]
