description: An endless source, whose second stage reads more the deeper its output is.
source: |
  #pragma OPENCL EXTENSION cl_intel_channels : enable
  #define AUTORUN __attribute__((max_global_work_dim(0), autorun)) kernel void
  channel uint raw, mixed;
  AUTORUN count(void) { for (uint i = 0;; i++) write_channel_intel(raw, i); }
  AUTORUN mix(void) { for (;;) write_channel_intel(mixed, read_channel_intel(raw) ^ 5); }
  kernel void take(global uint *out) { for (int i = 0; i < 100; i++) out[i] = read_channel_intel(mixed); }
buffers:
  out: {type: uint, count: 100}
launches:
  - {kernel: take, args: [out]}
