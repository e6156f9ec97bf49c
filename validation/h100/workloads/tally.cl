// Every work-item adds to one of `bins` words, in local or global memory.
kernel void tally(global uint *out, uint bins, uint rounds) {
    uint v = get_global_id(0) * 2654435761u;
#if SHARED
    local uint counts[256];
    counts[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global uint *counts = out;
#endif
    for (uint i = 0; i < rounds; i++) {
        v = (v ^ v >> 15) * 2246822519u + 1;
        atomic_add(&counts[v >> 12 & (bins - 1)], v);
    }
#if SHARED
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = counts[get_local_id(0)];
#endif
}
