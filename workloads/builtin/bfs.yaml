description: Breadth-first search of a random graph, with the host looping over its levels
source: bfs.cl
params:
  nodes: 65536
  degree: 6       # edges out of each node; at least 2
buffers:
  edges: {type: uint, count: nodes * degree, init: random, max: nodes}
  levels: {type: int, count: nodes, init: -1, values: [0]}
  found: {type: uint, count: 1}
  has_parent: {type: uint, count: nodes}
  wrong: {type: uint, count: 1}       # edges that skip a level
  right: {type: uint, count: 1}       # nodes with an edge from the level before
launches:
  - {kernel: connect, global: [nodes], args: [edges, nodes, degree], measure: false}
  - loop:
      - {write: found, init: 0}
      - {kernel: expand, global: [nodes], args: [edges, levels, found, degree, level]}
    while: found
    index: level
  - {read: levels}
  - {kernel: check_edges, global: [nodes], args: [edges, levels, has_parent, wrong, degree], measure: false}
  - {kernel: check_nodes, global: [nodes], args: [levels, has_parent, right], measure: false}
expect:
  wrong: {values: [0]}
  right: {values: [nodes]}
