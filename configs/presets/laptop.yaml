# A laptop of 2014: a Core i7-4510U, its HD Graphics 4400 behind the same last-level cache, and a
# Radeon R7 M260 with its own memory behind PCIe. The real igpu has no pipes (OpenCL 1.2), the dgpu
# has them with some drivers, and the cpu with some runtimes.
# Nothing here was measured on it. Each figure, and whether it is an estimate, is in the preset that
# the part comes from; the link's are estimates.
extends: i7-4510u
description: A Core i7-4510U with its HD Graphics 4400, and a Radeon R7 M260 behind PCIe

devices:
  igpu: {like: "hd4400:gpu", next: igpu-l3}
  dgpu: {like: "r7-m260:gpu", next: dgpu-l1}

caches:
  # Its misses pay only the CPU's latency to the last level, which is less than hd4400's estimate.
  igpu-l3: {like: "hd4400:l3", next: l3, snoop_latency: 110} # estimate: its hit latency
  dgpu-l1: {like: "r7-m260:l1", next: dgpu-l2}
  dgpu-l2: {like: "r7-m260:l2", next: vram}

memories:
  vram: {like: "r7-m260:main"}
