#include "case.h"
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

CASE(vectors_and_swizzles) {
    uint4 a = vload4(0, &IN(0)), b = vload4(1, &IN(0));
    uint8 wide = (uint8)(a.wzyx, b.xxzz);
    wide.s37 += b.lo;
    wide.odd ^= wide.even >> 3;
    OUT4(0) = wide.lo * wide.hi - (a < b ? a : ~b);
    uint3 three = a.zxy + (uint3)(1, b.yw);
    OUT4(4) = (uint4)(three, any(as_int4(a) < 0) + 2 * all(b > 1000000000u));
    OUT4(8) = shuffle2(a, b, b & 7) + as_uint4(a > b);
    uchar16 bytes = as_uchar16(a);
    OUT4(12) = as_uint4(bytes.sfedcba9876543210 + as_uchar16(as_short8(b) >> (short)2));
}

CASE(float_vectors) {
    float4 a = convert_float4(as_int4(vload4(0, &IN(0)))) * 0x1p-20f, b = convert_float4(vload4(1, &IN(0)));
    OUT4(0) = as_uint4(a * a.yzwx - fabs(a.wwxx));
    OUT4(4) = as_uint4(select(floor(a), fma(a, a, b), isless(a, a.wzyx)));
    OUT4(8) = as_uint4(convert_int4_sat(a * b) + convert_int4_rtp(a));
    OUT4(12) = as_uint4(clamp(a, -100.0f, 100.0f) + copysign(rint(a), -a));
}

typedef struct {
    uchar tag;
    ulong big;
    short pair[3];
    float2 point;
} Record;

typedef struct __attribute__((packed)) {
    uchar first;
    uint unaligned;
    ushort last;
} Packed;

__attribute__((noinline)) Record blend(Record a, Record b, uint which) {
    a.big += b.big * b.tag;
    a.pair[which % 3] = b.pair[(which + 1) % 3];
    a.point += b.point.yx;
    return which & 4 ? a : b;
}

CASE(structs) {
    local Record shared[GROUP];
    Record mine = {IN(0), IN64(1), {IN(3), IN(4), IN(5)}, (float2)(IN(6) & 0xffff, IN(7) & 0xff)};
    shared[LID] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    Record r = blend(mine, shared[GROUP - 1 - LID], IN(8));
    OUT64(0) = r.big;
    OUT(2) = r.tag + r.pair[0] * 3 + r.pair[1] * 5 + r.pair[2] * 7;
    OUT(3) = as_uint(r.point.x - r.point.y);
    OUT(4) = mine.pair[IN(8) % 3];
    Packed p = *(global const Packed *)&IN(9);
    p.unaligned += p.first + p.last;
    *(global Packed *)&OUT(6) = p;
    union { uint word; uchar bytes[4]; } u = {IN(12)};
    u.bytes[IN(13) & 3] = 0x5a;
    OUT(8) = u.word;
}

CASE(doubles) {
    double a = (int)IN(0) * 0x1p-7, b = IN64(1), c = (long)IN64(3);
    OUT64(0) = as_ulong(a * b + c);
    OUT64(2) = as_ulong(fma(a, b, c));
    OUT64(4) = as_ulong(c / (fabs(a) + 1));
    OUT64(6) = as_ulong(sqrt(b) - trunc(a));
    OUT64(8) = (long)(c * 0.3) + (ulong)(b * 0.9);
    OUT(10) = as_uint((float)c);
    OUT(11) = (int)a + (a < c) + (uint)(b * 0x1p-33);
    OUT4(12) = as_uint4(fmax((double2)(a, c), (double2)(c, (float)a).yx * 0.5));
}

CASE(narrow_integers) {
    char a = IN(0), b = IN(1) & 0x7e | 2;
    uchar c = IN(2), d = IN(3) | 1;
    short e = IN(4), f = IN(5) & 0x7ffe | 2;
    ushort g = IN(6);
    OUT(0) = (char)(a * b) + (uchar)(c - d);
    OUT(1) = (char)(a / b) * 256 + (char)(a % b);
    OUT(2) = (uchar)(c / d) * 256 + (uchar)(c % d);
    OUT(3) = (short)(e / f) ^ (short)(e >> (c & 15));
    OUT(4) = (a < b) + 2 * (c < d) + 4 * (e < (short)g) + 8 * (a < c);
    OUT(5) = add_sat(a, b) + sub_sat(c, d) + mul_hi(e, f) + abs(a) + clz(g);
    OUT(6) = as_uint((float)a + (float)g);
    char4 v = as_char4(IN(7)), w = as_char4(IN(8));
    OUT(7) = as_uint(max(v, w) - (v >> (w & (char)7)) * w);
    OUT(8) = as_uint(rotate(as_ushort2(IN(9)), as_ushort2(IN(10))));
    ((global char *)&OUT(9))[IN(11) & 3] = a;
    ((global short *)&OUT(10))[IN(11) & 1] = ((global const char *)&IN(12))[c & 7];
    OUT64(12) = (long)a * e * (int)IN(13);
}

CASE(wide_integers) {
    ulong a = IN64(0), b = IN64(2) >> (IN(4) & 63) | 1;
    OUT64(0) = a * b + (a << (IN(5) & 63));
    OUT64(2) = a / b ^ a % b;
    OUT64(4) = (long)a / (long)(b >> 1 | 1) + (long)a % 1000003;
    OUT64(6) = mul_hi(a, b) - mul_hi((long)a, (long)b);
    OUT64(8) = ((long)a >> (IN(6) & 63)) + popcount(a) + clz(b);
    OUT64(10) = min((long)a, (long)b) + (a + b < a);
    OUT(12) = (int)IN(7) / (int)(IN(8) >> 12 | 1) + (int)IN(7) % 7;
    OUT(13) = IN(9) / (IN(10) >> (IN(11) & 31) | 1);
}

typedef struct { uchar c[3]; } Three;
typedef struct { ushort s[3]; } Six;

// The optimizer gives these integers of widths that C lacks.
CASE(odd_integers) {
    uint n = IN(0) & 0x3ff, triangle = 0;
    for (uint i = 0; i < n; i++) triangle += i;
    OUT(0) = triangle;
    int4 negative = as_int4(vload4(1, &IN(0))) < 0;
    OUT(1) = negative.x && negative.y && negative.z && negative.w;
    Three three = *(global const Three *)&IN(1);
    Six six = *(global const Six *)&IN(2);
    three.c[1] += six.s[2];
    six.s[0] ^= three.c[2];
    *(global Three *)&OUT(2) = three;
    *(global Six *)&OUT(4) = six;
    switch (IN(8) & 3) {
    case 1: OUT(6) = IN(9); break;
    case 2: OUT(7) = 2; break;
    case 3: OUT(8) = n; break;
    }
}
