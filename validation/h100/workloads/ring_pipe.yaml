source: ring_pipe.cl
options: -cl-std=CL2.0
params: {kib: 8192, total_mib: 512, groups: 660, chunks: total_mib * 32}
buffers:
  total: {type: uint, count: 1}
pipes:
  link: {size: kib * 1024, protocol: streaming}
launches:
  - {kernel: produce, queue: a, global: [groups / 5 * 4 * 256], local: [256], args: [link, chunks]}
  - {kernel: consume, queue: b, global: [groups / 5 * 256], local: [256], args: [link, total, chunks]}
expect:
  total: {values: ["(chunks * (chunks - 1) / 2 * 2048 + chunks * (8 * 32640 + 256 * 28 + 2048)) % 2 ** 32"]}
