#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void ids(global uint *out) {
    size_t at = 0;
    for (int d = 2; d >= 0; d--) at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    for (uint d = 0; d < 3; d++) {
        uint8 mine = (uint8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_size(d),
                             get_local_size(d), get_num_groups(d), get_global_offset(d), get_work_dim());
        vstore8(mine, at * 3 + d, out);
    }
}

kernel void values(global long *out, char a, ushort b, long c, float d, double e, int3 f, uchar4 g, float2 h) {
    long all[] = {a, b, c, as_int(d), as_long(e), f.x, f.y, f.z, as_uint(g), as_long(h)};
    out[get_global_id(0)] = all[get_global_id(0)];
}

kernel void locals(constant uint *in, global uint *out, local uchar *bytes, local uint4 *quads) {
    local uint words[70];
    uint lid = get_local_id(0), v = in[get_global_id(0)];
    bytes[lid] = v;
    quads[lid] = (uint4)(v, v + 1, v * 2, ~v);
    words[lid] = v >> 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = bytes[69 - lid] + quads[(lid + 33) % 70].z + words[v % 70];
}

// One work-item prints, since the order between them is open.
kernel void print(global const uint *in) {
    if (get_global_id(0) != 41) return;
    uint v = in[41];
    printf("%d %u %#x %08X %o|%-6d|%+d %c 100%%\n", -(int)(v >> 1), v, v, v >> 9, v, v & 255, 7, 'a' + v % 26);
    printf("%ld %lu %hhd %hu\n", -(long)v * 1000, (ulong)v << 31, (char)v, (ushort)v);
    float x = (v & 0xffff) / 64.0f;
    printf("%f %.2f %10.3e %g %s|%5s|\n", x, -x, x, 0.25f, "text", "ab");
    for (uint i = 0; i < 2; i++) printf("%v4hld %.1v2hlf\n", (int4)(i, -2, 3, v >> 1), (float2)(i, 2.5f));
}
