// Each work-group reserves a batch of packets, moves them and commits, until its share is done.
// The data is made and checked on the fly, so the pipe is the only memory traffic.

uint4 make(uint n) { return (uint4)(n, ~n, n << 8, n + 7); }

// Summed over the packets, in any order, this shows one that is lost, doubled or changed.
uint digest(uint4 v) {
    uint h = (v.x + 3 * v.y + 5 * v.z + 9 * v.w) * 2654435761u;
    return h ^ h >> 15;
}

// Small enough that every group on both sides can hold a batch, but a packet for each work-item
// if possible. Above half the pipe, the producer and the consumer could each wait for the other.
uint batch_for(uint capacity) {
    uint share = capacity / (2 * (uint)get_num_groups(0));
    return min(clamp(share, 64u, 1024u), (capacity + 1) / 2);
}

kernel void produce(write_only pipe uint4 out, uint packets, global uint *checksum) {
    uint batch = batch_for(get_pipe_max_packets(out)), sum = 0;
    for (uint first = get_group_id(0) * batch; first < packets; first += get_num_groups(0) * batch) {
        uint n = min(batch, packets - first);
        reserve_id_t id;
        do id = work_group_reserve_write_pipe(out, n);  // fails while the pipe is full
        while (!is_valid_reserve_id(id));
        for (uint i = get_local_id(0); i < n; i += get_local_size(0)) {
            uint4 v = make(first + i);
            write_pipe(out, id, i, &v);
            sum += digest(v);
        }
        work_group_commit_write_pipe(out, id);
    }
    atomic_add(checksum, sum);
}

kernel void consume(read_only pipe uint4 in, uint packets, global uint *checksum, global uint *count) {
    uint batch = batch_for(get_pipe_max_packets(in)), sum = 0, seen = 0;
    for (uint first = get_group_id(0) * batch; first < packets; first += get_num_groups(0) * batch) {
        uint n = min(batch, packets - first);
        reserve_id_t id;
        do id = work_group_reserve_read_pipe(in, n);  // fails while the pipe holds fewer than n
        while (!is_valid_reserve_id(id));
        for (uint i = get_local_id(0); i < n; i += get_local_size(0)) {
            uint4 v;
            seen += read_pipe(in, id, i, &v) == 0;
            sum += digest(v);
        }
        work_group_commit_read_pipe(in, id);
    }
    atomic_add(checksum, sum);
    atomic_add(count, seen);
}
