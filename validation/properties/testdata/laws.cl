#define ID ((uint)get_global_id(0))

// Reads each word once, since the stride is odd and the count a power of two. Writes nothing.
kernel void scan(global const uint *in, global uint *out, uint stride) {
    if (in[ID * stride & (get_global_size(0) - 1)] == UINT_MAX) *out = 1;
}

// Writes each word once, and reads nothing.
kernel void fill(global uint *out, uint stride) { out[ID * stride & (get_global_size(0) - 1)] = ID; }

// Four independent chains, so that issue and not latency sets the time.
kernel void churn(global uint *out, uint rounds) {
    uint4 x = ID + (uint4)(0, 1, 2, 3);
    for (uint i = 0; i < rounds; i++) x = (x ^ x >> 3) + i;
    out[ID] = x.s0 + x.s1 + x.s2 + x.s3;
}

// Sends each group's words in reverse.
kernel void produce(global const uint *in, write_only pipe uint link) {
    local uint tile[64];
    tile[get_local_id(0)] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint packet = tile[63 - get_local_id(0)] * ID;
    while (write_pipe(link, &packet)) {}
}

kernel void consume(read_only pipe uint link, global uint *bins) {
    uint packet;
    while (read_pipe(link, &packet)) {}
    atomic_add(&bins[packet % 61], packet);
}
