source: launches.cl
buffers:
  in: {type: uint, count: 210, init: random, max: 4294967295}
  single: {type: uint, count: 24}
  line: {type: uint, count: 195 * 24}
  plane: {type: uint, count: 26 * 15 * 24}
  space: {type: uint, count: 10 * 6 * 14 * 24}
  values: {type: long, count: 10}
  locals: {type: uint, count: 210}
launches:
  - {kernel: ids, args: [single]}
  - {kernel: ids, global: [195], local: [65], offset: [3000000000], args: [line]}
  - {kernel: ids, global: [26, 15], local: [13, 5], args: [plane]}
  - {kernel: ids, global: [10, 6, 14], local: [5, 3, 7], offset: [1, 20, 300], args: [space]}
  - kernel: values
    global: [10]
    args: [values, -3, 65000, -5000000000, 0.1, 0.1, [1, -2, 3], [4, 5, 6, 255], [1.5, -2]]
  - {kernel: locals, global: [210], local: [70], args: [in, locals, {local: 70}, {local: 70 * 16}]}
  - {kernel: print, global: [70], local: [70], args: [in]}
