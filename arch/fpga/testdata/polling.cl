#pragma OPENCL EXTENSION cl_intel_channels : enable
channel uint requests[4] __attribute__((depth(4))), silent[4];

kernel void feed(uint n) {
    for (uint i = 0; i < n;) i += write_channel_nb_intel(requests[0], i);
}

kernel void merge(global uint *restrict out, uint n) {
    for (uint got = 0, turn = 0; got < n; turn++) {
        bool valid;
        uint x = read_channel_nb_intel(requests[turn % 4], &valid);
        if (valid) out[got++] = x;
    }
}

// The low bits of its counter pick the channel, but all of them end the loop.
kernel void give_up(global uint *restrict out, uint n) {
    for (uint turn = 0; turn < n; turn++) {
        bool valid;
        read_channel_nb_intel(silent[turn % 4], &valid);
    }
    out[0] = 1;
}
