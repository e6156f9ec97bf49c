description: Complex 32-tap filters on shift registers
source: fir.cl
options: -DLANES=${lanes} -DLOADED=${loaded}
params:
  lanes: 1
  loaded: 1
  filters: 16
  steps: (4096 + 32) / lanes + 32 / loaded   # the samples, the filter's tail and the padding
  count: filters * steps * lanes
buffers:
  samples: {type: float2, count: count, init: 1}
  taps: {type: float2, count: filters * 32, init: 2}
  out: {type: float2, count: count}
  right: {type: uint, count: 1}
launches:
  - {kernel: fir, args: [samples, taps, out, filters, steps]}
  - {kernel: verify, measure: false, args: [out, right, 32, count, [0, 128]]}   # 32 (1 + i) (2 + 2i)
expect:
  right: {values: [count - 32]}
