// Each value is compared with the sum of its block. The sum is known only after the block's last
// value, so until then the whole block has to wait in the channel `direct`.
#pragma OPENCL EXTENSION cl_intel_channels : enable

channel uint direct __attribute__((depth(64)));
channel uint aside __attribute__((depth(4)));
channel long sums __attribute__((depth(4)));

__attribute__((max_global_work_dim(0)))
kernel void fork(global const uint *restrict input, uint count) {
    for (uint i = 0; i < count; i++) {
        uint x = input[i];
        write_channel_intel(direct, x);
        mem_fence(CLK_CHANNEL_MEM_FENCE);
        write_channel_intel(aside, x);
    }
}

__attribute__((max_global_work_dim(0)))
kernel void add_up(uint blocks, uint block) {
    for (uint b = 0; b < blocks; b++) {
        long sum = 0;
        for (uint i = 0; i < block; i++) sum += read_channel_intel(aside);
        write_channel_intel(sums, sum);
    }
}

// The check weighs each result by its place in the block, so that it shows one out of order.
__attribute__((max_global_work_dim(0)))
kernel void join(global long *restrict output, uint blocks, uint block, global long *restrict check) {
    long weighted = 0;
    for (uint b = 0; b < blocks; b++) {
        long sum = read_channel_intel(sums);
        mem_fence(CLK_CHANNEL_MEM_FENCE);
        for (uint i = 0; i < block; i++) {
            long y = (long)block * read_channel_intel(direct) - sum;
            output[b * block + i] = y;
            weighted += i * y;
        }
    }
    *check = weighted;
}
