// The usual NDRange style: a work-item for each packet, and far more work-groups than fit at once.

kernel void produce(global const uint *input, write_only pipe uint2 out) {
    uint2 v = (uint2)(get_global_id(0), input[get_global_id(0)]);
    reserve_id_t id;
    do id = work_group_reserve_write_pipe(out, get_local_size(0));
    while (!is_valid_reserve_id(id));
    write_pipe(out, id, get_local_id(0), &v);
    work_group_commit_write_pipe(out, id);
}

kernel void consume(read_only pipe uint2 in, global uint *output) {
    uint2 v;
    reserve_id_t id;
    do id = work_group_reserve_read_pipe(in, get_local_size(0));
    while (!is_valid_reserve_id(id));
    read_pipe(in, id, get_local_id(0), &v);
    work_group_commit_read_pipe(in, id);
    for (uint i = 0; i < 32; i++) v.y ^= v.y >> 1;  // 32 steps of Gray coding give a value back
    output[v.x] = v.y;
}
