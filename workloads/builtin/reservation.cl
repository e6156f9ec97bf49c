// One work-item holds two reservations, and fills and commits them backwards.

void put(write_only pipe uint out, reserve_id_t id, uint index, uint value) { write_pipe(out, id, index, &value); }

#define SAY(step) printf("%-42s %u readable\n", step, get_pipe_num_packets(out))

kernel void produce(write_only pipe uint out) {
    reserve_id_t a = reserve_write_pipe(out, 3);
    SAY("a = reserve 3 packets");
    reserve_id_t b = reserve_write_pipe(out, 2);
    SAY("b = reserve 2 packets");
    printf("reserve 4 more, in a pipe of %u: %s\n", get_pipe_max_packets(out),
           is_valid_reserve_id(reserve_write_pipe(out, 4)) ? "valid" : "not valid");
    put(out, b, 1, 21);
    put(out, b, 0, 20);
    SAY("write b[1] = 21, b[0] = 20");
    commit_write_pipe(out, b);
    SAY("commit b");
    put(out, a, 2, 12);
    put(out, a, 0, 10);
    put(out, a, 1, 11);
    SAY("write a[2] = 12, a[0] = 10, a[1] = 11");
    commit_write_pipe(out, a);
    SAY("commit a");
}

kernel void consume(read_only pipe uint in, global uint *received) {
    uint v[5];
    for (uint i = 0; i < 5; i++) {
        while (read_pipe(in, &v[i]) != 0) {}
        received[i] = v[i];
    }
    printf("the reader gets %u %u %u %u %u\n", v[0], v[1], v[2], v[3], v[4]);
}
