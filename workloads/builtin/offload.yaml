description: A job in the host's memory, of which a share goes to another device and comes back
source: offload.cl
params:
  device: ""        # where the share goes: on laptop cpu, igpu or dgpu
  share: 100        # percent; the rest runs on the machine's default device
  items: 64K        # a multiple of 64
  rounds: 1         # of work on each
  away: items / 64 * share / 100 * 64
  home: items - away
buffers:            # a pair for each part, since whole buffers move
  home_in: {type: uint, count: "max(home, 1)", init: iota, start: host}
  home_out: {type: uint, count: "max(home, 1)"}
  away_in: {type: uint, count: "max(away, 1)", init: iota, start: host}
  away_out: {type: uint, count: "max(away, 1)"}
launches:
  - {kernel: mark, name: begin}
  - {when: away > 0, kernel: work, name: away, device: "${device}", queue: b, after: [begin], global: [away], local: [64], args: [away_in, away_out, rounds]}
  - {when: away > 0, read: away_out, name: back, queue: b}
  - {when: home > 0, kernel: work, name: home, global: [home], local: [64], args: [home_in, home_out, rounds]}
  - {kernel: mark, name: end, after: [back]}
expect:
  home_out: {same_as: home_in}
  away_out: {same_as: away_in}
