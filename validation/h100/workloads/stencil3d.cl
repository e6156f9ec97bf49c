kernel void stencil(global const float *src, global float *dst, int side, int depth) {
    int x = get_global_id(0), y = get_global_id(1), plane = side * side;
    if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
    for (int z = 1; z < depth - 1; z++) {
        int at = z * plane + y * side + x;
        float around = src[at - 1] + src[at + 1] + src[at - side] + src[at + side] + src[at - plane] + src[at + plane];
        dst[at] = 0.4f * src[at] + 0.1f * around;
    }
}
