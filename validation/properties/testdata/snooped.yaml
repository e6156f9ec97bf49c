# The second level holds parts of sectors, so a write-back for a snoop must first read the rest.
extends: i7-4510u
devices:
  cpu: {cores: 4, threads_per_core: 1, lanes: 16, issue_width: 2, window: 32, store_buffer: 4, dispatch: {launch_latency: 1, group_latency: 1}}
caches:
  l1: {size: 48KiB, ways: 3, banks: 4, line: 256, sector: 32, fetch: 256, interleave: 512, mshrs: 8, latency: 10, write_policy: write-back}
  l2: {next: main, size: 1KiB, ways: 1, banks: 2, sector: 64, fetch: 64, mshrs: 8, latency: 10, write_policy: write-back, bandwidth: 0.5, prefetch: null}
  l3: null
