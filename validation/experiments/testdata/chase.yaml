source: |
  // A jump that shares no factor with the number of lines makes one cycle through them all.
  kernel void link(global uint *next, uint words, uint jump) {
      uint i = get_global_id(0);
      next[i * words] = (i + jump) % (uint)get_global_size(0) * words;
  }

  kernel void chase(global const uint *restrict next, global uint *restrict end, uint steps) {
      uint at = 0;
      for (uint i = 0; i < steps; i++) at = next[at];
      *end = at;
  }
params: {lines: 64, line: 64, jump: 1, warm_up: 0, steps: 1000}
buffers:
  next: {type: uint, count: lines * line / 4}
  end: {type: uint, count: 1}
launches:
  - {kernel: link, global: [lines], args: [next, line / 4, jump], measure: false}
  - {kernel: chase, args: [next, end, warm_up], measure: false}
  - {kernel: chase, args: [next, end, steps]}
expect:
  end: {values: [steps * jump % lines * line / 4]}
