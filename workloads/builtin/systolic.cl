// C = A * B on a grid of SIZE by SIZE cells. A's rows flow to the right and B's columns down, and
// each cell adds up one element of C. A is stored by columns, so that both are read in order.
#pragma OPENCL EXTENSION cl_intel_channels : enable

typedef struct { uint value, last; } operand;

// Deep enough for the far corner to lag behind the near one.
channel operand across[SIZE][SIZE] __attribute__((depth(32)));
channel uint down[SIZE][SIZE] __attribute__((depth(32)));
channel uint result[SIZE][SIZE] __attribute__((depth(1)));

__attribute__((max_global_work_dim(0)))
kernel void feed_a(global const uint *restrict a, uint terms) {
    for (uint k = 0; k < terms; k++) {
        #pragma unroll
        for (int row = 0; row < SIZE; row++) {
            operand x = {a[(size_t)k * SIZE + row], k == terms - 1};
            write_channel_intel(across[row][0], x);
        }
    }
}

__attribute__((max_global_work_dim(0)))
kernel void feed_b(global const uint *restrict b, uint terms) {
    for (uint k = 0; k < terms; k++) {
        #pragma unroll
        for (int column = 0; column < SIZE; column++) write_channel_intel(down[0][column], b[(size_t)k * SIZE + column]);
    }
}

// Nothing launches the cells: they start with the program.
__attribute__((max_global_work_dim(0), autorun, num_compute_units(SIZE, SIZE)))
kernel void cell(void) {
    int row = get_compute_id(0), column = get_compute_id(1);
    uint sum = 0;
    while (true) {
        operand x = read_channel_intel(across[row][column]);
        uint y = read_channel_intel(down[row][column]);
        if (column < SIZE - 1) write_channel_intel(across[row][column + 1], x);
        if (row < SIZE - 1) write_channel_intel(down[row + 1][column], y);
        sum += x.value * y;
        if (x.last) {
            write_channel_intel(result[row][column], sum);
            sum = 0;
        }
    }
}

__attribute__((max_global_work_dim(0)))
kernel void collect(global uint *restrict c) {
    #pragma unroll
    for (int i = 0; i < SIZE * SIZE; i++) c[i] = read_channel_intel(result[i / SIZE][i % SIZE]);
}

// The same product with no channels, to check against.
kernel void plain(global const uint *restrict a, global const uint *restrict b, uint terms, global uint *restrict c) {
    size_t row = get_global_id(1), column = get_global_id(0);
    uint sum = 0;
    for (size_t k = 0; k < terms; k++) sum += a[k * SIZE + row] * b[k * SIZE + column];
    c[row * SIZE + column] = sum;
}
