#pragma OPENCL EXTENSION cl_intel_channels : enable
#define AUTORUN __attribute__((max_global_work_dim(0), autorun)) kernel void
channel uint there, back, first, second, unheard, unsaid;

AUTORUN once(void) { write_channel_intel(back, read_channel_intel(there) + 1); }
AUTORUN empty(void) {}

AUTORUN listen(void) {
    bool heard;
    uint x = read_channel_nb_intel(unsaid, &heard);
    if (heard) write_channel_intel(unheard, x);
}

kernel void rally(global uint *restrict out, uint n) {
    uint x = 0;
    for (uint i = 0; i < n; i++) {
        write_channel_intel(there, x);
        mem_fence(CLK_CHANNEL_MEM_FENCE);
        x = read_channel_intel(back);
    }
    *out = x;
}

kernel void speak(uint n) { if (n) write_channel_intel(unsaid, n); }
kernel void hear(global uint *restrict out) { *out = read_channel_intel(unheard); }

kernel void send(void) {
    write_channel_intel(first, 1);
    mem_fence(CLK_CHANNEL_MEM_FENCE);
    write_channel_intel(second, 2);
}

kernel void receive(global uint *restrict out) {
    out[0] = read_channel_intel(second);
    mem_fence(CLK_CHANNEL_MEM_FENCE);
    out[1] = read_channel_intel(first);
}
