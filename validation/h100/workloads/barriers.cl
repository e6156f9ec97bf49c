// A value passes through local memory and a barrier in every round.
kernel void barriers(global uint *out, uint rounds) {
    local uint box[2048];
    uint lid = get_local_id(0), v = lid;
    for (uint i = 0; i < rounds; i++) {
        box[i % 2 * 1024 + lid] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        v += box[i % 2 * 1024 + (lid ^ 1)];
    }
    out[get_global_id(0)] = v;
}
