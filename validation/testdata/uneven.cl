kernel void uneven(global uint *out) {
    local uint members;
    if (get_local_linear_id() == 0) members = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&members);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint8 mine = (uint8)(get_global_id(0), get_global_id(1), get_local_size(0), get_local_size(1),
                         get_enqueued_local_size(0), get_num_groups(1), get_local_linear_id(), members);
    vstore8(mine, get_global_linear_id(), out);
}
