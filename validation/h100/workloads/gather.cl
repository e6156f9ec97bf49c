kernel void gather(global const float *table, global const uint *places, global float *out) {
    uint i = get_global_id(0);
    out[i] = table[places[i]];
}
