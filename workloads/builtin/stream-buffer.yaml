description: The work of stream through a plain buffer, the producer first and then the consumer
source: stream-buffer.cl
params:
  packets: 2 * 1024 * 1024    # of 16 bytes
  groups: 16
buffers:
  link: {type: uint, count: packets * 4}    # must hold the whole stream
  sent: {type: uint, count: 1}              # checksum of what was written
  received: {type: uint, count: 1}          # and of what was read
  count: {type: uint, count: 1}
launches:                     # one queue, so they run in order
  - {kernel: produce, global: [groups * 64], local: [64], args: [link, packets, sent]}
  - {kernel: consume, global: [groups * 64], local: [64], args: [link, packets, received, count]}
expect:
  count: {values: [packets]}
  received: {same_as: sent}
