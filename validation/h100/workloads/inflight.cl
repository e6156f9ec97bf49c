// Each wavefront has one load of a stream in flight: DRAM's latency under load.
kernel void inflight(global const uint *zeros, global uint *out, uint rounds) {
    uint at = get_global_id(0);
    for (uint i = 0; i < rounds; i++) at += get_global_size(0) + zeros[at];
    out[get_global_id(0)] = at;
}
