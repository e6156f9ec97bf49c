kernel void transpose(global const float *src, global float *dst, int side) {
    local float tile[32][33];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    for (int j = 0; j < 32; j += 8) tile[y + j][x] = src[(top + y + j) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 32; j += 8) dst[(left + y + j) * side + top + x] = tile[x][y + j];
}
