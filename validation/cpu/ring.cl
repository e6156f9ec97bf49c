// native/ring.c as two kernels, each one SIMD register of work-items. A chunk is 1 KiB.
#define CHUNK 256

kernel void produce(global uint *slots, volatile global uint *counts, uint size, uint chunks) {
    for (uint n = 0, seen = 0; n < chunks; n++) {
        while (n - seen == size) seen = counts[32];
        global uint *slot = slots + (n & (size - 1)) * CHUNK + get_local_id(0);
        for (uint i = 0; i < CHUNK; i += 8) slot[i] = n;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) atomic_inc(&counts[0]);
    }
}

kernel void consume(global uint *slots, volatile global uint *counts, uint size, uint chunks, global uint *sums) {
    uint sum = 0;
    for (uint n = 0, seen = 0; n < chunks; n++) {
        while (n == seen) seen = counts[0];
        global uint *slot = slots + (n & (size - 1)) * CHUNK + get_local_id(0);
        for (uint i = 0; i < CHUNK; i += 8) sum += slot[i];
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) atomic_inc(&counts[32]);
    }
    sums[get_local_id(0)] = sum;
}
