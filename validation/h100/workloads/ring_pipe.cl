// The stream of ring.cl through a real pipe. Every work-group moves its share, 32 KiB a turn.
#define PER_ITEM 8
#define CHUNK (256 * PER_ITEM)

kernel void produce(write_only pipe uint4 out, uint chunks) {
    uint lid = get_local_id(0);
    for (uint t = get_group_id(0); t < chunks; t += get_num_groups(0)) {
        reserve_id_t id;
        do id = work_group_reserve_write_pipe(out, CHUNK);
        while (!is_valid_reserve_id(id));
        #pragma unroll
        for (uint k = 0; k < PER_ITEM; k++) {
            uint4 v = (uint4)(t, lid, k, 1);
            write_pipe(out, id, k * 256 + lid, &v);
        }
        work_group_commit_write_pipe(out, id);
    }
}

kernel void consume(read_only pipe uint4 in, global uint *total, uint chunks) {
    uint lid = get_local_id(0), sum = 0;
    for (uint t = get_group_id(0); t < chunks; t += get_num_groups(0)) {
        reserve_id_t id;
        do id = work_group_reserve_read_pipe(in, CHUNK);
        while (!is_valid_reserve_id(id));
        #pragma unroll
        for (uint k = 0; k < PER_ITEM; k++) {
            uint4 v;
            read_pipe(in, id, k * 256 + lid, &v);
            sum += v.x + v.y + v.z + v.w;
        }
        work_group_commit_read_pipe(in, id);
    }
    atomic_add(total, sum);
}
