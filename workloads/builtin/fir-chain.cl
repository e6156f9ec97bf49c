// Three single work-item kernels, joined by channels. On an FPGA each takes one sample a cycle.
#pragma OPENCL EXTENSION cl_intel_channels : enable
#define TAPS 16

channel uint raw __attribute__((depth(16)));
channel uint filtered __attribute__((depth(16)));

__attribute__((max_global_work_dim(0)))
kernel void reader(global const uint *restrict input, uint samples) {
    for (uint i = 0; i < samples; i++) write_channel_intel(raw, input[i]);
}

// Tap k weighs k + 1. With its loops unrolled, the window is a shift register.
__attribute__((max_global_work_dim(0)))
kernel void fir(uint samples) {
    uint window[TAPS];
    #pragma unroll
    for (int k = 0; k < TAPS; k++) window[k] = 0;

    for (uint i = 0; i < samples; i++) {
        #pragma unroll
        for (int k = TAPS - 1; k > 0; k--) window[k] = window[k - 1];
        window[0] = read_channel_intel(raw);

        uint y = 0;
        #pragma unroll
        for (int k = 0; k < TAPS; k++) y += (k + 1) * window[k];
        write_channel_intel(filtered, y);
    }
}

__attribute__((max_global_work_dim(0)))
kernel void writer(global uint *restrict output, uint samples, global ulong *restrict total) {
    ulong sum = 0;
    for (uint i = 0; i < samples; i++) {
        uint y = read_channel_intel(filtered);
        output[i] = y;
        sum += y;
    }
    *total = sum;
}
