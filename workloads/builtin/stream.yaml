description: A bulk producer and a consumer that run at the same time, joined by one pipe
source: stream.cl
params:
  packets: 2 * 1024 * 1024    # of 16 bytes
  groups: 16                  # on each side; few, so that both kernels fit on the device together
buffers:
  sent: {type: uint, count: 1}        # checksum of what was written
  received: {type: uint, count: 1}    # and of what was read
  count: {type: uint, count: 1}
pipes:
  link: {size: 1MiB}          # try --set pipes.link.size=4KiB, then 16MiB
launches:                     # different queues, so the two overlap
  - {kernel: produce, queue: a, global: [groups * 64], local: [64], args: [link, packets, sent]}
  - {kernel: consume, queue: b, global: [groups * 64], local: [64], args: [link, packets, received, count]}
expect:
  count: {values: [packets]}
  received: {same_as: sent}
