// Neighbouring work-items write `stride` floats apart, going round a footprint: the cost of stores.
kernel void scatter(global float *dst, uint stride, uint mask, uint rounds) {
    for (uint i = 0; i < rounds; i++) dst[(get_global_id(0) + i * get_global_size(0)) * stride & mask] = i;
}
