// Plain code from which clang makes IR that other tools got wrong.
#include "case.h"

// The closed form needs 65 bits.
CASE(sum_of_squares) {
    ulong sum = 0, n = IN(0) >> 9;
    for (ulong i = 0; i < n; i++) sum += i * i;
    OUT64(0) = sum;
}

CASE(switch_on_two_bits) {
    switch (IN(0) & 3) {
    case 0: OUT(0) = IN(1) + 1; break;
    case 1: OUT(1) = IN(1) * 3; break;
    case 2: OUT(2) = IN(1) >> 2; break;
    case 3: OUT(3) = ~IN(1); break;
    }
}

CASE(rotates) {
    uint v = IN(0), n = IN(1);
    ulong w = IN64(2);
    uchar c = v;
    OUT(0) = v << 5 | v >> 27;
    OUT(1) = v >> (n & 31) | v << (-n & 31);
    OUT64(2) = w << (n & 63) | w >> (-n & 63);
    OUT(4) = (uchar)(c << 3 | c >> 5);
    OUT(5) = v << 9 | n >> 23;
}

uint swapped(uint v) { return v << 24 | (v & 0xff00) << 8 | v >> 8 & 0xff00 | v >> 24; }

CASE(byte_swaps) {
    ulong w = IN64(2);
    ushort s = IN(1);
    OUT(0) = swapped(IN(0));
    OUT(1) = (ushort)(s << 8 | s >> 8);
    OUT64(2) = (ulong)swapped(w) << 32 | swapped(w >> 32);
}

// By C99's rules this defines no function, so a call that is not inlined has nothing to call.
inline uint stir(uint v, uint rounds) {
#pragma unroll
    for (uint i = 0; i < 64; i++) v = (v ^ v >> 7) * 2654435761u + rounds;
    return v;
}

CASE(plain_inline_helper) { OUT(0) = stir(IN(0), 1) + stir(IN(1), 2); }

// Joining the two tests would put a copy of the barrier on each side.
CASE(barrier_between_equal_tests) {
    local uint values[GROUP];
    values[LID] = IN(0);
    if (LID == 0) OUT(0) = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LID == 0) OUT(1) = values[GROUP - 1];
}
