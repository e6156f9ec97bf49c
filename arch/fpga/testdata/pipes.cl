#define IN read_only pipe uint __attribute__((blocking))
#define OUT write_only pipe uint __attribute__((blocking))
#define FOR for (uint i = 0; i < n; i++)

kernel void count(OUT out, uint n) { FOR write_pipe(out, &i); }

kernel void relay(IN in, OUT out, uint n) {
    FOR { uint x; read_pipe(in, &x); write_pipe(out, &x); }
}

kernel void slow_relay(IN in, OUT out, uint n) {
    #pragma ii 3
    FOR { uint x; read_pipe(in, &x); write_pipe(out, &x); }
}

// Its write is 7 stages after its read: half a cycle and two multiplications.
kernel void deep_relay(IN in, OUT out, uint n) {
    FOR { uint x; read_pipe(in, &x); x = (x * x ^ 1) * x; write_pipe(out, &x); }
}

kernel void keep(IN in, global uint *restrict kept, uint n) {
    FOR { uint x; read_pipe(in, &x); kept[i] = x; }
}

kernel void drop(IN in, uint n) { FOR { uint x; read_pipe(in, &x); } }

kernel void slow_drop(IN in, uint n) {
    #pragma ii 4
    FOR { uint x; read_pipe(in, &x); }
}

kernel void twice(OUT out, uint n) {
    FOR { uint x = 2 * i; write_pipe(out, &x); x++; write_pipe(out, &x); }
}

kernel void either(OUT out, uint n, global const uint *restrict data) {
    FOR {
        uint x = i;
        if (i % 3) { x *= x; write_pipe(out, &x); }
        else { x = data[i]; write_pipe(out, &x); mem_fence(CLK_LOCAL_MEM_FENCE); }
    }
}

kernel void retry(write_only pipe uint out, uint n) { FOR while (write_pipe(out, &i) != 0); }

kernel void lose(write_only pipe uint out, uint n) { FOR write_pipe(out, &i); }

kernel void poll(read_only pipe uint in, global uint *restrict tries) {
    uint x, n = 1;
    while (read_pipe(in, &x) != 0) n++;
    *tries = n;
}

// Work-items take different times to reach the call.
kernel void ids(OUT out) {
    uint id = get_global_id(0), x = id;
    for (uint k = id * 5 % 7; k > 0; k--) x = x * x + 1;
    x = x == 12345 ? x : id;
    write_pipe(out, &x);
}

kernel void rounds(OUT out, uint n) {
    for (uint outer = 0; outer < n; outer++)
        FOR { uint x = (outer * n + i) * 1000 + get_global_id(0); write_pipe(out, &x); }
}
