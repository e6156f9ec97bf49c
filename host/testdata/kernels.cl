// Tests name these lines by number.

kernel void produce(write_only pipe uint out) {
    uint n = get_global_id(0);
    while (write_pipe(out, &n)) {}
}

kernel void consume(read_only pipe uint in, global uint *sum) {
    uint n;
    while (read_pipe(in, &n)) {}
    atomic_add(sum, n);
}

kernel void write_batch(write_only pipe uint out, uint count) {
    reserve_id_t id;
    do id = reserve_write_pipe(out, count); while (!is_valid_reserve_id(id));
    for (uint i = 0; i < count; i++) write_pipe(out, id, i, &i);
    commit_write_pipe(out, id);
}

kernel void read_batch(read_only pipe uint in, uint count) {
    reserve_id_t id;
    do id = reserve_read_pipe(in, count); while (!is_valid_reserve_id(id));
    commit_read_pipe(in, id);
}

kernel void reserve_then_read(write_only pipe uint out, read_only pipe uint in) {
    uint n;
    reserve_id_t id = reserve_write_pipe(out, 1);
    while (read_pipe(in, &n)) {}
    write_pipe(out, id, 0, &n);
    commit_write_pipe(out, id);
}

kernel void forward(read_only pipe uint in, write_only pipe uint out) {
    uint n;
    while (read_pipe(in, &n)) {}
    while (write_pipe(out, &n)) {}
}

kernel void never_commit(write_only pipe uint out) { reserve_write_pipe(out, 1); }

kernel void await(volatile global uint *flag) { while (!*flag) {} }

kernel void count_up(volatile global uint *n) { for (;;) ++*n; }

kernel void add(global uint *data, uint amount) { data[get_global_id(0)] += amount; }

kernel void copy(global const uint *from, global uint *to) { to[get_global_id(0)] = from[get_global_id(0)]; }

kernel void scratch(local uint *room, global uint *maybe) { if (maybe) *maybe = *room; }

kernel __attribute__((reqd_work_group_size(8, 4, 1))) void shaped(global uint *size) {
    *size = get_local_size(0) * 10 + get_local_size(1);
}

global uint tally[2] = {0, 40};
global uint *global cursor = &tally[1];
kernel void bump(global uint *out) { *out = ++*cursor; }

kernel void greet(int n) { printf("hello %d\n", n); }

kernel void churn(global uint *out) { ulong x = 2 * get_global_id(0); while (x != *out + 1) x = x * 5 + 2; out[x] = 1; }

kernel void send(write_only pipe uint out, uint count) { while (count) count -= !write_pipe(out, &count); }

kernel void receive(read_only pipe uint in, uint count) { for (uint n; count;) count -= !read_pipe(in, &n); }
