// Rounds of add, rotate and exclusive or.
kernel void cipher(global uint4 *blocks, uint rounds) {
    uint4 v = blocks[get_global_id(0)];
    for (uint r = 0; r < rounds; r++) {
        v.x += v.y; v.w ^= v.x; v.w = v.w << 16 | v.w >> 16;
        v.z += v.w; v.y ^= v.z; v.y = v.y << 12 | v.y >> 20;
    }
    blocks[get_global_id(0)] = v;
}
