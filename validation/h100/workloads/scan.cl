kernel void scan(global const uint *src, global uint *dst) {
    local uint part[256];
    uint lid = get_local_id(0);
    part[lid] = src[get_global_id(0)];
    for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = lid >= reach ? part[lid - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        part[lid] += before;
    }
    dst[get_global_id(0)] = part[lid];
}
