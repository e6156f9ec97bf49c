description: Two reservations, step by step, with what the reader can see after each step
source: reservation.cl
buffers:
  received: {type: uint, count: 5}
pipes:
  link: {packets: 8}
launches:
  - {kernel: produce, args: [link]}
  - {kernel: consume, args: [link, received]}
expect:
  received: {values: [10, 11, 12, 20, 21]}
