description: Streams whose arrays are interleaved over the board's banks
source: bandwidth.cl
options: -DWIDTH=${width} -DNDRANGE=${ndrange}
params:
  work: copy    # scan, copy, add, or relay, which copies through a channel
  width: 16
  ndrange: 0
  kib: 2048     # of each array
  count: kib * 256
  items: "ndrange ? count / width : 1"
  group: "ndrange ? 1024 / width : 1"
  results: 'work == "scan" ? width : count'
buffers:
  a: {type: float, count: count, init: iota}
  b: {type: float, count: count, init: 1}
  out: {type: float, count: count}
  right: {type: uint, count: 1}
launches:
  - {kernel: scan, when: work == "scan", args: [a, out, count]}
  - {kernel: copy, when: work == "copy", global: [items], local: [group], args: [a, out, count]}
  - {kernel: add, when: work == "add", global: [items], local: [group], args: [a, b, out, count]}
  - {kernel: send, when: work == "relay", global: [items], local: [group], args: [a, count], queue: sender}
  - {kernel: receive, when: work == "relay", global: [items], local: [group], args: [out, count]}
  - kernel: verify
    measure: false
    args: [out, right, results, 'work == "scan" ? count - width : work == "add" ? 1 : 0']
expect:
  right: {values: [results]}
