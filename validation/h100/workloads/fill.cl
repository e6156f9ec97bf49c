// Writes whole lines and reads nothing: write bandwidth, and how much stays dirty.
kernel void fill(global uint4 *dst) {
    uint4 v;
    v.x = get_global_id(0); v.y = v.x * 2654435761u; v.z = v.y * v.y; v.w = v.z * v.y;
    dst[get_global_id(0)] = v;
}
