// A sparse matrix times a vector: a work-item for each row, which takes WIDTH entries at a time
// while that many are left, and then the rest one by one.
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void spmv(global const uint *restrict starts, global const uint *restrict columns, global const float *restrict entries,
                 constant float *restrict x, global float *restrict y) {
    uint row = get_global_id(0), at = starts[row], end = starts[row + 1];
    float sum = y[row];
    for (; at + WIDTH <= end; at += WIDTH) {
        float terms[2 * WIDTH - 1]; // the products, then a tree of sums
#pragma unroll
        for (uint k = 0; k < WIDTH; k++) terms[k] = entries[at + k] * x[columns[at + k]];
#pragma unroll
        for (uint k = 0; k < WIDTH - 1; k++) terms[WIDTH + k] = terms[2 * k] + terms[2 * k + 1];
        sum += terms[2 * WIDTH - 2];
    }
    for (; WIDTH > 1 && at < end; at++) sum += entries[at] * x[columns[at]];
    y[row] = sum;
}

// It picks `count` places of a square matrix, each as likely as any other, and adds up each row's columns.
kernel void scatter(global uint *restrict starts, global uint *restrict columns, global float *restrict wanted, uint side, uint count) {
    uint random = 1, picked = 0;
    for (uint row = 0; row < side; row++) {
        uint sum = 0;
        for (uint column = 0; column < side; column++) {
            random = random * 1664525 + 1013904223;
            if (mul_hi(random, (side - row) * side - column) < count - picked) {
                columns[picked++] = column;
                sum += column;
            }
        }
        starts[row + 1] = picked;
        wanted[row] = sum;
    }
}
