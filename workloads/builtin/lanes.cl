// Neighbouring work-items take `paths` different turns through the same amount of work.
// 32 steps of Gray coding give a value back, so the output is the input.
kernel void compute(global const uint *input, global uint *output, uint paths, uint rounds) {
    uint id = get_global_id(0), x = input[id];
    for (uint path = 0; path < paths; path++) {
        if ((id & (paths - 1)) == path) {
            for (uint i = 0; i < 32 * rounds; i++) x ^= x >> 1;
        }
    }
    output[id] = x;
}

// Neighbouring work-items read `stride` elements apart. Every element is still read once.
kernel void gather(global const uint *input, global uint *output, uint stride) {
    uint items = get_global_size(0), far = get_global_id(0) * stride;
    output[get_global_id(0)] = input[(far & (items - 1)) + (far >> ctz(items))];
}

// The same order from arithmetic alone, to check against.
kernel void expected(global uint *output, uint stride) {
    uint id = get_global_id(0), column = get_global_size(0) / stride;
    output[id] = id % column * stride + id / column;
}
