// Three ways to send the numbers 0, 1, 2 and so on. Each pipe holds them all, so no call fails.

// Some numbers take longer than others. 32 steps of Gray coding give a value back.
uint work(uint x) {
    for (uint steps = 32 * (x / 256 % 3); steps > 0; steps--) x ^= x >> 1;
    return x;
}

kernel void per_item(global const uint *numbers, write_only pipe uint out) {
    uint v = work(numbers[get_global_id(0)]);
    write_pipe(out, &v);
}

kernel void per_group(global const uint *numbers, write_only pipe uint out) {
    uint v = work(numbers[get_global_id(0)]);
    reserve_id_t id = work_group_reserve_write_pipe(out, get_local_size(0));
    if (is_valid_reserve_id(id)) {
        write_pipe(out, id, get_local_id(0), &v);
        work_group_commit_write_pipe(out, id);
    }
}

kernel void single(global const uint *numbers, write_only pipe uint out, uint items) {
    for (uint i = 0; i < items; i++) {
        uint v = work(numbers[i]);
        write_pipe(out, &v);
    }
}

// One work-group takes everything in one reservation, so an index is a place in the pipe.
kernel void record(read_only pipe uint in, global uint *arrived, uint items) {
    reserve_id_t id = work_group_reserve_read_pipe(in, items);
    if (is_valid_reserve_id(id)) {
        for (uint i = get_local_id(0); i < items; i += get_local_size(0)) {
            uint v;
            read_pipe(in, id, i, &v);
            arrived[i] = v;
        }
        work_group_commit_read_pipe(in, id);
    }
}
