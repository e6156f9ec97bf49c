// One work-item counts bytes, COPIES at a time, each into a table of its own.
kernel void histogram(global const uchar *restrict bytes, global uint *restrict totals, uint count) {
    uint tables[256][COPIES];
    for (uint value = 0; value < 256; value++) {
#pragma unroll
        for (uint k = 0; k < COPIES; k++) tables[value][k] = 0;
    }
    for (uint at = 0; at < count; at += COPIES) {
#pragma unroll
        for (uint k = 0; k < COPIES; k++) tables[bytes[at + k]][k]++;
    }
    for (uint value = 0; value < 256; value++) {
        uint total = 0;
#pragma unroll
        for (uint k = 0; k < COPIES; k++) total += tables[value][k];
        totals[value] = total;
    }
}
