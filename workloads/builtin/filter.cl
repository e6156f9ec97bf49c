// How many packets there will be depends on the data, so the consumer cannot count them down.
// It stops when the producers have finished and the pipe is empty. A packet is (index, value).

// Summed over the packets, in any order, this shows one that is lost, doubled or changed.
uint digest(uint2 v) {
    uint h = (v.x * 101 + v.y + 1) * 2654435761u;
    return h ^ h >> 15;
}

kernel void filter(global const uint *input, uint items, uint span, uint below,
                   write_only pipe uint2 out, global uint *tally, global atomic_uint *finished) {
    uint count = 0, sum = 0;
    for (uint first = get_global_id(0) * span; first < items;) {
        uint end = min(first + span, items), n = 0;
        for (uint i = first; i < end; i++) n += input[i] < below;

        // A failed reservation is retried by this loop, not by one of its own: lanes that run in
        // step would wait at the end of that one, holding reservations that the others need freed.
        reserve_id_t id = reserve_write_pipe(out, n);  // always fails if n is 0
        bool reserved = is_valid_reserve_id(id);
        if (reserved) {
            for (uint i = first, slot = 0; i < end; i++) {
                uint2 v = (uint2)(i, input[i]);
                if (v.y < below) {
                    write_pipe(out, id, slot++, &v);
                    sum += digest(v);
                }
            }
            commit_write_pipe(out, id);
            count += n;
        }
        if (reserved || n == 0) first += get_global_size(0) * span;
    }
    atomic_add(&tally[0], count);
    atomic_add(&tally[1], sum);
    atomic_fetch_add(finished, 1);
}

kernel void gather(read_only pipe uint2 in, global atomic_uint *finished, uint producers, global uint *tally) {
    uint count = 0, sum = 0;
    for (bool last_try = false;;) {
        uint2 v;
        if (read_pipe(in, &v) == 0) {
            count++;
            sum += digest(v);
        } else if (last_try) {
            break;
        } else {
            last_try = atomic_load(finished) == producers;  // packets may have come since the read
        }
    }
    atomic_add(&tally[0], count);
    atomic_add(&tally[1], sum);
}
