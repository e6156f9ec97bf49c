# A virtual machine with two cores of a Skylake-SP Xeon, and PoCL 3.1 as its runtime. "probe" is from
# native/probe.c, "sysfs" from the kernel; "estimate" is recalled or chosen.
description: Two virtual cores of an Intel Xeon (Skylake-SP), running PoCL

devices:
  cpu:
    type: cpu
    next: l1
    clock: 2.39GHz              # probe
    cores: 2                    # sysfs
    threads_per_core: 1         # sysfs
    lanes: 8                    # PoCL's code uses 256-bit registers
    max_group_size: 4096        # clinfo
    local_memory: 1MiB          # clinfo
    atomic_latency: 14          # probe: 19 with the load
    issue_width: 4              # estimate, as are the rest of this device's figures
    window: 224
    store_buffer: 56
    predictor: {entries: 4096, history: 48, penalty: 16}
    operations:
      scalar:          {ports: p0 p1 p5 p6, latency: 1}
      scalar_multiply: {ports: p1, latency: 3}
      scalar_divide:   {ports: divider, latency: 26, interval: 6}
      integer:         {ports: p0 p1 p5, latency: 1}
      multiply:        {ports: p0 p1, latency: 10, interval: 2}
      float:           {ports: p0 p1, latency: 4}
      divide:          {ports: divider, latency: 12, interval: 5.5}
      float_divide:    {ports: divider, latency: 12, interval: 3}
      convert:         {ports: p0 p1, latency: 4}
      branch:          {ports: p0 p6, latency: 1}
      load:            {ports: p2 p3, latency: 0}
      store:           {ports: p4, latency: 0}
    compiler:
      vectorise: without_loops  # from PoCL's machine code, as are the next two
      forgets_at_barriers: true
      masks_branches: true
      element: 10               # probe: a gather of 8 takes 27 cycles, here on three ports
      wide_element: 20          # probe: one of 4 takes as long
      function: 24
      pipe: 10
    dispatch:
      launch_latency: 10000
      group_latency: 40
      time_slice: 2400000
      switch_latency: 2400

caches:
  l1:
    private: true
    next: l2
    size: 32KiB                 # sysfs, as are all ways and lines
    ways: 8
    line: 64
    mshrs: 10                   # estimate
    latency: 5                  # probe
    snoop_latency: 73           # probe: 145 between cores, less a hit in the L3
  l2:
    private: true
    next: l3
    size: 1MiB                  # sysfs
    ways: 16
    line: 64
    mshrs: 16                   # probe: 8 GB/s from memory at 117 ns is 15 lines in flight
    latency: 9                  # probe: 14 in all
    link_bandwidth: 23          # probe: 55 GB/s
    snoop_latency: 73
    prefetch: {streams: 32, distance: 20, degree: 2, page: 4KiB} # estimate
  l3:
    next: main
    size: 11MiB                 # estimate: the probe finds 2 to 16 MiB of the 35.75 in sysfs left by other tenants
    ways: 11
    line: 64
    banks: 8                    # estimate
    index: hashed               # estimate
    mshrs: 32                   # estimate
    latency: 58                 # probe: 72 in all
    link_bandwidth: 8.4         # probe: 20 GB/s

memories:
  main:
    standard: ddr4              # estimate
    size: 8GiB                  # estimate
    channels: 6                 # estimate
    hash_banks: true            # estimate
    latency: 50ns               # probe: a load takes 117 ns in all
