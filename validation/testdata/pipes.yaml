source: pipes.cl
params: {groups: 5, width: 100, rallies: 50}
buffers:
  marks: {type: uint, count: groups}
  ids: {type: uint, count: groups * width}
  ball: {type: uint, count: 1}
pipes:
  link: {packets: groups * (width + 1)}
  there: {packets: 1}
  back: {packets: 1}
launches:
  - {kernel: send, global: [groups * width], local: [width], args: [link, marks]}
  - {kernel: receive, global: [groups * width], local: [width], args: [link, ids]}
  - {kernel: serve, queue: a, args: [there, back, ball, rallies]}
  - {kernel: answer, queue: b, args: [there, back, rallies]}
