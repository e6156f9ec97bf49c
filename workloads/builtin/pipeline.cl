// Values are turned into Gray code and back. Pipe calls never block, so each is retried until it
// returns 0. Any work-item may get any packet, so a packet carries its place: (index, value).

kernel void load(global const uint *input, write_only pipe uint2 out, uint items) {
    for (uint i = get_global_id(0); i < items; i += get_global_size(0)) {
        uint2 v = (uint2)(i, input[i]);
        while (write_pipe(out, &v) != 0) {}
    }
}

kernel void encode(read_only pipe uint2 in, write_only pipe uint2 out, uint items) {
    for (uint i = get_global_id(0); i < items; i += get_global_size(0)) {
        uint2 v;
        while (read_pipe(in, &v) != 0) {}
        v.y ^= v.y >> 1;
        while (write_pipe(out, &v) != 0) {}
    }
}

kernel void decode(read_only pipe uint2 in, global uint *output, uint items) {
    for (uint i = get_global_id(0); i < items; i += get_global_size(0)) {
        uint2 v;
        while (read_pipe(in, &v) != 0) {}
        for (uint shift = 1; shift < 32; shift *= 2) v.y ^= v.y >> shift;
        output[v.x] += v.y;  // added to 0, so a packet that came twice would show
    }
}
