// Each work-item reads a whole table `passes` times, in an order of its own.

#define SIZE 256

#define LOOK_UP(table)                                                     \
    uint id = get_global_id(0), at = id, sum = 0;                          \
    for (uint i = 0; i < passes * SIZE; i++, at += 2 * id + 1) sum += table[at % SIZE]; \
    sums[id] = sum

kernel void in_global(global const uint *table, global uint *sums, uint passes) { LOOK_UP(table); }

kernel void in_constant(constant uint *table, global uint *sums, uint passes) { LOOK_UP(table); }

kernel void in_local(global const uint *table, global uint *sums, uint passes) {
    local uint copy[SIZE];
    for (uint i = get_local_id(0); i < SIZE; i += get_local_size(0)) copy[i] = table[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    LOOK_UP(copy);
}

kernel void in_private(global const uint *table, global uint *sums, uint passes) {
    uint copy[SIZE];
    for (uint i = 0; i < SIZE; i++) copy[i] = table[i];
    LOOK_UP(copy);
}
