#define TASK(name) kernel void name(global uint *restrict data, global uint *restrict other, int n)
#define FOR for (int i = 0; i < n; i++)

TASK(copy) { FOR other[i] = data[i]; }

TASK(float_sum) {
    float sum = 0;
    FOR sum += as_float(data[i]);  // the sum
    *other = as_uint(sum);
}

TASK(dot) {
    float sum = 0;
    FOR sum = fma(as_float(data[i]), 3, sum);
    *other = as_uint(sum);
}

// The vendors' cure for a slow sum: four of them take turns in a shift register.
TASK(four_sums) {
    float sums[4] = {0, 0, 0, 0};
    FOR {
        float next = sums[0] + as_float(data[i]);
        #pragma unroll
        for (int k = 0; k < 3; k++) sums[k] = sums[k + 1];
        sums[3] = next;
    }
    *other = as_uint(sums[0] + sums[1] + sums[2] + sums[3]);
}

TASK(square) {
    uint x = *data;
    FOR x = x * x + 1;
    *other = x;
}

TASK(chase) {
    uint at = 0;
    FOR at = data[at];
    *other = at;
}

TASK(histogram) {
    local uint bins[64];
    FOR bins[data[i] % 64]++;
    *other = bins[*data % 64];
}

TASK(promised) {
    local uint bins[64];
    #pragma ivdep
    FOR bins[data[i] % 64]++;
    *other = bins[*data % 64];
}

TASK(far_apart) {
    local uint ring[4096];
    FOR ring[i + 4] = ring[i] * ring[i];
    *other = ring[n];
}

TASK(asked) {
    #pragma ii 5
    FOR other[i] = i;
}

TASK(asked_too_much) {
    float sum = 0;
    #pragma ii 1
    FOR sum += as_float(data[i]);
    *other = as_uint(sum);
}

TASK(until_zero) {
    int i = 0;
    while (data[i] != 1 && i < n) i++;
    *other = i;
}

#define FILL(table) table[*data % 64] = n;

TASK(six_reads) {
    local uint table[64];
    FILL(table)
    FOR other[i] = table[i * 3 % 64] + table[i * 5 % 64] + table[i * 7 % 64] + table[i * 9 % 64] + table[i * 11 % 64] + table[i * 13 % 64];
}

TASK(six_banks) {
    local uint table[64][8];
    table[*data % 64][*data % 8] = n;
    FOR other[i] = table[i * 3 % 64][0] + table[i * 5 % 64][1] + table[i * 7 % 64][2] + table[i * 9 % 64][3] + table[i * 11 % 64][4] + table[i * 13 % 64][5];
}

TASK(nested) {
    int inner = *data + 4;
    FOR for (int j = 0; j < inner; j++) other[4 * i + j] = data[4 * i + j + 1];
}

TASK(nested_sum) {
    uint sum = 0, inner = *data + 4;
    FOR for (int j = 0; j < inner; j++) sum += data[4 * i + j + 1];
    *other = sum;
}

TASK(unrolled) {
    FOR {
        #pragma unroll
        for (int k = 0; k < 8; k++) other[8 * i + k] = data[8 * i + k];
    }
}

TASK(lookup) {
    uint sum = 0;
    FOR sum += data[i * i % 256];
    *other = sum;
}

kernel void unrestricted(global uint *data, global uint *other, int n) { FOR other[i + 1] = data[i] + 1; }

TASK(items) { other[get_global_id(0)] = get_global_id(0); }

__attribute__((reqd_work_group_size(8, 1, 1), num_simd_work_items(4)))
TASK(four_lanes) { other[get_global_id(0)] = get_global_id(0); }

__attribute__((num_compute_units(2)))
TASK(two_units) { if (get_global_id(0) == n) *other = 1; }

// One work-item's iterations wait for each other, but those of many fill the pipeline.
TASK(item_sums) {
    float sum = get_global_id(0);
    for (int k = 0; k <= n % 1000 + 9; k++) sum += k;
    other[get_global_id(0)] = as_uint(sum);
}

TASK(skips_barrier) {
    if (get_local_id(0) != n) barrier(CLK_LOCAL_MEM_FENCE);
    other[get_global_id(0)] = 1;
}

TASK(spins) { while (!*(volatile global uint *)data); }

TASK(gives_up) {
    for (int tries = 0; tries < n && !*(volatile global uint *)data; tries++);
}
