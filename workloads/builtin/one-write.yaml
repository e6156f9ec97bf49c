description: One write_pipe on AMD's protocol and one on Intel's, to trace
source: one-write.cl
buffers:
  received: {type: uint4, count: 2}
pipes:
  by_amd: {packets: 8, placement: memory, protocol: amd}
  by_intel: {packets: 8, placement: memory, protocol: intel}
launches:
  - {kernel: put, name: amd, args: [by_amd, 1]}
  - {kernel: put, name: intel, args: [by_intel, 5]}
  - {kernel: get, args: [by_amd, received, 0]}
  - {kernel: get, args: [by_intel, received, 1]}
expect:
  received: {values: [1, 2, 3, 4, 5, 6, 7, 8]}
