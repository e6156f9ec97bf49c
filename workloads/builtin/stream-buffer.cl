// The baseline for stream: the same packets and the same arithmetic, with no pipe.

uint4 make(uint n) { return (uint4)(n, ~n, n << 8, n + 7); }

// Summed over the packets, in any order, this shows one that is lost, doubled or changed.
uint digest(uint4 v) {
    uint h = (v.x + 3 * v.y + 5 * v.z + 9 * v.w) * 2654435761u;
    return h ^ h >> 15;
}

kernel void produce(global uint4 *out, uint packets, global uint *checksum) {
    uint sum = 0;
    for (uint i = get_global_id(0); i < packets; i += get_global_size(0)) {
        uint4 v = make(i);
        out[i] = v;
        sum += digest(v);
    }
    atomic_add(checksum, sum);
}

kernel void consume(global const uint4 *in, uint packets, global uint *checksum, global uint *count) {
    uint sum = 0, seen = 0;
    for (uint i = get_global_id(0); i < packets; i += get_global_size(0)) {
        sum += digest(in[i]);
        seen++;
    }
    atomic_add(checksum, sum);
    atomic_add(count, seen);
}
