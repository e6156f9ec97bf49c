// One call on each side, so that a trace of accesses shows what a single call does.

kernel void put(write_only pipe uint4 out, uint first) {
    uint4 v = first + (uint4)(0, 1, 2, 3);
    while (write_pipe(out, &v) != 0) {}
}

kernel void get(read_only pipe uint4 in, global uint4 *received, uint place) {
    uint4 v;
    while (read_pipe(in, &v) != 0) {}
    received[place] = v;
}
