description: A reader, a 16-tap FIR filter and a writer, joined by channels
source: fir-chain.cl
params:
  samples: 65536    # from 16 to 31 million, beyond which an output outgrows 32 bits
buffers:
  input: {type: uint, count: samples, init: iota}
  output: {type: uint, count: samples}
  total: {type: ulong, count: 1}
launches:           # try --set 'pipes.*.placement=memory' on an FPGA
  - {kernel: reader, queue: a, args: [input, samples]}
  - {kernel: fir, queue: b, args: [samples]}
  - {kernel: writer, queue: c, args: [output, samples, total]}
expect:             # output n is the sum of (k + 1) * (n - k) over the taps k up to n
  output: {values: [0, 1, 4, 10, 20, 35, 56, 84, 120, 165, 220, 286, 364, 455, 560, 680]}
  total: {values: [68 * samples * (samples - 1) - 1360 * samples + 8500]}
