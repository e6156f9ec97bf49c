#include "case.h"
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

CASE(private_arrays) {
    uint sorted[12], counts[4][3] = {{0}};
    uchar primes[] = {2, 3, 5, 7, 11, 13, 17};
    for (int i = 0; i < 12; i++) {
        uint key = IN(i);
        int at = i;
        for (; at > 0 && sorted[at - 1] > key; at--) sorted[at] = sorted[at - 1];
        sorted[at] = key;
        counts[key & 3][key % 3] += primes[key % 7]++;
    }
    for (int i = 0; i < 12; i++) OUT(i) = sorted[i];
    OUT(12) = counts[IN(12) & 3][IN(13) % 3];
}

typedef struct {
    char name[5];
    float weight;
    int2 at;
} Entry;

constant ushort squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
constant Entry entries[3] = {{"ab", 0.5f, (int2)(1, -2)}, {"cdef", -3, (int2)(3, 4)}, {{0}}};
constant ushort *constant halves[2] = {squares, squares + 4};

CASE(constants) {
    constant Entry *e = &entries[IN(0) % 3];
    OUT(0) = squares[IN(1) & 7];
    OUT(1) = e->name[IN(2) % 5] + e->at.y;
    OUT(2) = as_uint(e->weight);
    OUT(3) = halves[IN(3) & 1][IN(4) & 3];
    OUT(4) = "wavefront"[IN(5) % 10];
}

CASE(pointers) {
    global const uint *p = &IN(IN(0) & 7), *end = &IN(15), *none = IN(1) & 1 ? p : 0;
    uint sum = 0;
    while (p < end && *p % 5) sum += *p++;
    OUT(0) = sum;
    OUT(1) = end - p;
    OUT(2) = none ? none[1] : 7;
    OUT(3) = *(IN(2) & 1 ? p : (global const uint *)&OUT(0));
    OUT(4) = *(global const uchar *)((ulong)end - (IN(3) & 31));
    OUT(5) = end[-(int)(IN(4) & 7)];
}

CASE(local_scan) {
    local uint sums[2][GROUP];
    int from = 0;
    sums[0][LID] = IN(0);
    for (uint reach = 1; reach < GROUP; reach *= 2, from ^= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[!from][LID] = sums[from][LID] + (LID >= reach ? sums[from][LID - reach] : 0);
    }
    OUT(0) = sums[from][LID];
    barrier(CLK_GLOBAL_MEM_FENCE);
    OUT(1) = out[(ID - LID + (LID + 37) % GROUP) * 16];
}

// The cells end the same in any order of work-items.
#define COMMUTE(cell)                                           \
    atomic_add(&cell[0], IN(0));                                \
    atomic_sub(&cell[1], IN(1));                                \
    atomic_inc(&cell[2 + (IN(2) & 1)]);                         \
    atomic_dec(&cell[4]);                                       \
    atomic_max(&cell[5], IN(3));                                \
    atomic_or(&cell[6], 1u << (IN(4) % 20));                    \
    atomic_xor(&cell[7], IN(5));                                \
    for (uint seen = 0, was; (was = atomic_cmpxchg(&cell[8], seen, seen + ID)) != seen;) seen = was

CASE(global_atomics) {
    COMMUTE(out);
    atomic_min((global int *)&out[9], (int)IN(6));
    atom_add((global ulong *)&out[10], IN64(7));
    if (ID == 0) return;
    OUT(0) = IN(0);
    OUT(1) = atomic_xchg(&OUT(0), IN(1));
    OUT(2) = atomic_and(&OUT(0), IN(2));
    OUT(3) = atomic_cmpxchg(&OUT(0), 1, 2);
    OUT(4) = as_uint(atomic_xchg((global float *)&OUT(5), 1.5f));
}

CASE(local_atomics) {
    local uint cells[16], tickets[GROUP];
    if (LID < 16) cells[LID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    COMMUTE(cells);
    tickets[atomic_inc(&cells[9])] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = cells[LID % 16];
    for (int i = 0; i < GROUP; i++) OUT(1) += tickets[i] * tickets[i];
}

CASE(async_copies) {
    local uint4 tile[150];
    local uint column[GROUP];
    uint first = (ID - LID) * 16;
    event_t copies[2];
    copies[0] = async_work_group_copy(tile, (global const uint4 *)&in[first], 150, 0);
    copies[1] = async_work_group_strided_copy(column, &in[first + 3], GROUP, 16, 0);
    prefetch(in, 16);
    wait_group_events(2, copies);
    uint mixed = column[GROUP - 1 - LID] + tile[LID + 50].z;
    barrier(CLK_LOCAL_MEM_FENCE);
    column[LID] = mixed;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t back = async_work_group_strided_copy(&out[first + 800], column, GROUP, 8, 0);
    back = async_work_group_copy((global uint4 *)&out[first], tile, 130, back);
    wait_group_events(1, &back);
}

CASE(vector_loads_and_stores) {
    local ushort shared[GROUP * 3];
    uint mine[8];
    vstore3(vload3(1, &IN(1)), 0, &OUT(1));
    vstore8(vload8(1, (global const uchar *)&IN(0) + 3), 2, (global uchar *)&OUT(0) + 1);
    vstore3(convert_ushort3(vload3(0, &IN(8))), LID, shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore2(convert_uint2(vload2(LID, shared)), 4, &OUT(0));
    vstore8(vload8(1, &IN(0)), 0, mine);
    vstore2(vload2(0, mine + IN(0) % 7) + convert_uint2(vload2(IN(1) & 3, squares)), 5, &OUT(0));
    vstore_half2(convert_float2(vload2(0, &IN(2)) >> 12) / 64, 0, (global half *)&OUT(12));
    OUT(13) = as_uint(vload_half(1, (global const half *)&OUT(12)));
}

// Neighbouring work-items touch neighbouring vectors, which are as large as one scalar of another type.
#define ADJACENT(type, first)                                       \
    type v = ((global const type *)in)[ID];                         \
    ((global type *)&out[first])[ID] = v + ((global const type *)in)[ID + 1].s0
CASE(adjacent_small_vectors) {
    { ADJACENT(uchar4, 0); }
    { ADJACENT(ushort2, 250); }
    { ADJACENT(char2, 500); }
    { ADJACENT(uint2, 800); }
    { ADJACENT(short4, 1300); }
}
