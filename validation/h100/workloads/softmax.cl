kernel void softmax(global const float *src, global float *dst, uint columns) {
    local float part[128];
    uint lid = get_local_id(0), first = get_group_id(0) * columns;
    float sum = 0;
    for (uint c = lid; c < columns; c += 128) sum += exp(src[first + c]);
    part[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint reach = 64; reach > 0; reach >>= 1) {
        if (lid < reach) part[lid] += part[lid + reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint c = lid; c < columns; c += 128) dst[first + c] = exp(src[first + c]) / part[0];
}
