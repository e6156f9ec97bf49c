// Each group sends its number, then its work-items' ids. Joining the equal tests would split the
// group's reservation or commit in two.
kernel void send(write_only pipe uint link, global uint *marks) {
    uint lid = get_local_id(0), group = get_group_id(0);
    if (lid == 0) marks[group] = 1;
    reserve_id_t id = work_group_reserve_write_pipe(link, get_local_size(0) + 1);
    if (lid == 0) write_pipe(link, id, 0, &group);
    uint mine = get_global_id(0);
    write_pipe(link, id, lid + 1, &mine);
    if (lid == 0) marks[group] += 2;
    work_group_commit_write_pipe(link, id);
    if (lid == 0) marks[group] += 4;
}

kernel void receive(read_only pipe uint link, global uint *ids) {
    local uint sender;
    uint lid = get_local_id(0), width = get_local_size(0), packet;
    if (lid == 0) sender = ~0u;
    reserve_id_t id = work_group_reserve_read_pipe(link, width + 1);
    if (lid == 0) read_pipe(link, id, 0, &sender);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_pipe(link, id, lid + 1, &packet);
    work_group_commit_read_pipe(link, id);
    ids[sender * width + lid] = packet;
}

kernel void serve(write_only pipe uint there, read_only pipe uint back, global uint *ball, uint rallies) {
    uint v = 0;
    for (uint i = 0; i < rallies; i++) {
        v += 1;
        while (write_pipe(there, &v)) {}
        while (read_pipe(back, &v)) {}
    }
    *ball = v;
}

kernel void answer(read_only pipe uint there, write_only pipe uint back, uint rallies) {
    for (uint i = 0, v; i < rallies; i++) {
        while (read_pipe(there, &v)) {}
        v *= 3;
        while (write_pipe(back, &v)) {}
    }
}
