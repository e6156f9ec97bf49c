// 32 steps of Gray coding give a value back, so the output is the input however long this takes.
kernel void work(global const uint *input, global uint *output, uint rounds) {
    uint x = input[get_global_id(0)];
    for (uint i = 0; i < 32 * rounds; i++) x ^= x >> 1;
    output[get_global_id(0)] = x;
}

// A run's time is from its first kernel to its last, so one of these at each end takes in the copies.
kernel void mark(void) {}
