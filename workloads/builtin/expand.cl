// Of each `spread` work-items one has all their outputs, and the others none. So the total is the
// same for any spread. A second stage then works on each output. Four ways join the two.

#define BLOCK 256u  // outputs that a consumer group takes at a time

uint outputs(uint item, uint spread, uint mean) {
    uint run = item >> ctz(spread), chosen = run * 2654435761u >> 16;
    return ((item ^ chosen) & (spread - 1)) == 0 ? spread * mean : 0;
}

uint4 make(uint item, uint spread, uint mean, uint i) { return (item & -spread) * mean + i + (uint4)(0, 1, 2, 3); }

// 32 steps of Gray coding give a value back, so the answer is known however long this takes.
uint work(uint4 v, uint rounds) {
    uint x = v.x + v.y + v.z + v.w;
    for (uint i = 0; i < 32 * rounds; i++) x ^= x >> 1;
    return x;
}

void report(global uint *total, uint sum) {
    sum = work_group_reduce_add(sum);
    if (get_local_id(0) == 0) atomic_add(total, sum);
}

#define EACH_ITEM for (uint item = get_global_id(0); item < items; item += get_global_size(0))
#define EACH_BLOCK for (uint first = get_group_id(0) * BLOCK; first < count; first += get_num_groups(0) * BLOCK)
#define EACH_OUTPUT for (uint i = get_local_id(0); i < n; i += get_local_size(0))

kernel void fused(uint items, uint spread, uint mean, uint rounds, global uint *total) {
    uint sum = 0;
    EACH_ITEM {
        uint n = outputs(item, spread, mean);
        for (uint i = 0; i < n; i++) sum += work(make(item, spread, mean, i), rounds);
    }
    report(total, sum);
}

kernel void to_pipe(uint items, uint spread, uint mean, write_only pipe uint4 out) {
    EACH_ITEM {
        uint n = outputs(item, spread, mean), before = work_group_scan_exclusive_add(n);
        uint all = work_group_broadcast(before + n, get_local_size(0) - 1);
        if (all == 0) continue;
        reserve_id_t id;
        do id = work_group_reserve_write_pipe(out, all);
        while (!is_valid_reserve_id(id));
        for (uint i = 0; i < n; i++) {
            uint4 v = make(item, spread, mean, i);
            write_pipe(out, id, before + i, &v);
        }
        work_group_commit_write_pipe(out, id);
    }
}

kernel void from_pipe(read_only pipe uint4 in, uint count, uint rounds, global uint *total) {
    uint sum = 0;
    EACH_BLOCK {
        uint n = min(BLOCK, count - first);
        reserve_id_t id;
        do id = work_group_reserve_read_pipe(in, n);
        while (!is_valid_reserve_id(id));
        EACH_OUTPUT {
            uint4 v;
            read_pipe(in, id, i, &v);
            sum += work(v, rounds);
        }
        work_group_commit_read_pipe(in, id);
    }
    report(total, sum);
}

// With `ready`, the consumer may run at the same time: each block's counter says how much of it is written.
kernel void to_buffer(uint items, uint spread, uint mean, global uint4 *out, global uint *used, global atomic_uint *ready) {
    EACH_ITEM {
        uint n = outputs(item, spread, mean), before = work_group_scan_exclusive_add(n);
        uint all = work_group_broadcast(before + n, get_local_size(0) - 1);
        if (all == 0) continue;
        uint start = work_group_broadcast(get_local_id(0) == 0 ? atomic_add(used, all) : 0, 0);
        for (uint i = 0; i < n; i++) out[start + before + i] = make(item, spread, mean, i);
        if (!ready) continue;
        work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_all_svm_devices);
        for (uint at = start, part; get_local_id(0) == 0 && at < start + all; at += part) {
            part = min(start + all - at, BLOCK - at % BLOCK);
            atomic_fetch_add_explicit(&ready[at / BLOCK], part, memory_order_release, memory_scope_all_svm_devices);
        }
    }
}

kernel void from_buffer(global const uint4 *in, global atomic_uint *ready, uint count, uint rounds, global uint *total) {
    uint sum = 0;
    EACH_BLOCK {
        uint n = min(BLOCK, count - first);
        if (ready) {
            while (atomic_load_explicit(&ready[first / BLOCK], memory_order_acquire, memory_scope_all_svm_devices) < n) {}
        }
        EACH_OUTPUT sum += work(in[first + i], rounds);
    }
    report(total, sum);
}
