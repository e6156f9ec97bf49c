// OpenCL C 2.0, which PoCL 3 lacks.
#include "case.h"

__attribute__((noinline)) void bump(uint *cell, uint by) { *cell += by; }

CASE(generic_pointers) {
    local uint shared[GROUP];
    uint mine = 10;
    shared[LID] = 20;
    OUT(0) = 30;
    uint *cells[] = {&mine, &shared[LID], &OUT(0)}, *chosen = cells[IN(0) % 3];
    bump(chosen, IN(1));
    bump(&mine, 1);
    OUT(1) = mine;
    OUT(2) = shared[LID];
    OUT(3) = (to_private(chosen) != 0) + 2 * (to_local(chosen) != 0) + 4 * (to_global(chosen) != 0);
}

global uint table[4] = {5, 6, 7, 8}, notes[2 * GROUP];
global uint *global third = &table[2];

CASE(program_variables_start_as_declared) {
    static global uint nine = 9;
    OUT(0) = table[IN(0) & 3];
    OUT(1) = third[IN(1) & 1] + nine;
    OUT(2) = notes[ID];
    notes[ID] = IN(2);
}

CASE(program_variables_outlast_a_launch) { OUT(0) = notes[2 * GROUP - 1 - ID]; }

CASE(c11_atomics) {
    local atomic_uint sum, product;
    local atomic_int least;
    local atomic_flag taken;
    local uint winners;
    if (LID == 0) {
        atomic_init(&sum, 0);
        atomic_store(&product, 1);
        atomic_store_explicit(&least, INT_MAX, memory_order_relaxed, memory_scope_work_group);
        atomic_flag_clear(&taken);
        winners = 0;
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&sum, IN(0), memory_order_relaxed);
    atomic_fetch_min(&least, (int)IN(0));
    uint seen = atomic_load(&product);
    while (!atomic_compare_exchange_weak(&product, &seen, seen * (IN(0) | 1))) {}
    if (!atomic_flag_test_and_set(&taken)) winners++;
    global atomic_uint *ours = (global atomic_uint *)&out[(ID - LID) * 16 + 15];
    atomic_fetch_xor_explicit(ours, IN(0), memory_order_acq_rel, memory_scope_device);
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    OUT4(0) = (uint4)(atomic_load(&sum), atomic_load(&least), atomic_load(&product), winners);
    OUT(4) = atomic_load_explicit(ours, memory_order_acquire);

    global atomic_uint *mine = (global atomic_uint *)&OUT(5);
    uint expected = 1;
    OUT(6) = atomic_exchange(mine, 40);
    OUT(7) = atomic_compare_exchange_strong(mine, &expected, 50);
    OUT(8) = expected;
    OUT(9) = atomic_fetch_sub(mine, 2);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    if (LID == 0) atomic_store(ours, 0);
}

#define COLLECTIVES(scope, member)                                       \
    OUT(0) = scope##_reduce_add(IN(0));                                  \
    OUT(1) = scope##_reduce_min((int)IN(0));                             \
    OUT(2) = scope##_scan_inclusive_add(IN(0));                          \
    OUT(3) = scope##_scan_exclusive_max(IN(0));                          \
    OUT(4) = scope##_broadcast(IN(0), member);                           \
    OUT(5) = !!scope##_any(IN(0) % 64 == 0);                             \
    OUT(6) = !!scope##_all(IN(0) % 64 != 1);                             \
    OUT(7) = scope##_scan_exclusive_add((float)(IN(0) & 0xff));          \
    OUT(8) = scope##_reduce_add((ulong)IN(0)) >> 32

CASE(work_group_functions) { COLLECTIVES(work_group, 77); }

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

CASE(sub_group_functions) {
    COLLECTIVES(sub_group, 3 % get_max_sub_group_size());
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    OUT(9) = get_sub_group_id();
    OUT(10) = get_sub_group_local_id();
    OUT(11) = get_sub_group_size();
    OUT(12) = get_max_sub_group_size();
    OUT(13) = get_num_sub_groups();
}
