source: laws.cl
params: {words: 2048, stride: 1, items: 256, rounds: 32, placement: memory}
buffers:
  in: {type: uint, count: words, init: iota}
  filled: {type: uint, count: words}
  churned: {type: uint, count: items}
  bins: {type: uint, count: 61}
pipes:
  link: {packets: items, placement: "${placement}"}
launches:
  - {kernel: scan, global: [words], local: [64], args: [in, bins, stride]}
  - {kernel: fill, global: [words], local: [64], args: [filled, stride]}
  - {kernel: churn, global: [items], local: [64], args: [churned, rounds]}
  - {kernel: produce, global: [items], local: [64], args: [in, link]}
  - {kernel: consume, global: [items], local: [64], args: [link, bins]}
