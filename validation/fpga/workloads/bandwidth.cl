// Streams of floats, WIDTH at a time: by one work-item in a loop or, with NDRANGE, by one work-item each.
#pragma OPENCL EXTENSION cl_intel_channels : enable

#if NDRANGE
#define EACH_STEP(at) const uint at = get_global_id(0) * WIDTH;
#else
#define EACH_STEP(at) for (uint at = 0; at < count; at += WIDTH)
#endif
#define EACH_LANE(k) _Pragma("unroll") for (uint k = 0; k < WIDTH; k++)

typedef struct { float lane[WIDTH]; } packet;
channel packet link __attribute__((depth(16)));

// It keeps each lane's largest value, so that no load is dead.
kernel void scan(global const float *restrict a, global float *restrict out, uint count) {
    float most[WIDTH] = {0};
    for (uint at = 0; at < count; at += WIDTH) {
        EACH_LANE(k) most[k] = as_float(max(as_uint(most[k]), as_uint(a[at + k])));
    }
    EACH_LANE(k) out[k] = most[k];
}

kernel void copy(global const float *restrict a, global float *restrict out, uint count) {
    EACH_STEP(at) {
        EACH_LANE(k) out[at + k] = a[at + k];
    }
}

kernel void add(global const float *restrict a, global const float *restrict b, global float *restrict out, uint count) {
    EACH_STEP(at) {
        EACH_LANE(k) out[at + k] = a[at + k] + b[at + k];
    }
}

kernel void send(global const float *restrict a, uint count) {
    EACH_STEP(at) {
        packet p;
        EACH_LANE(k) p.lane[k] = a[at + k];
        write_channel_intel(link, p);
    }
}

kernel void receive(global float *restrict out, uint count) {
    EACH_STEP(at) {
        packet p = read_channel_intel(link);
        EACH_LANE(k) out[at + k] = p.lane[k];
    }
}

// It counts the results that are first, first + 1 and so on.
kernel void verify(global const float *restrict out, global uint *restrict right, uint count, uint first) {
    uint found = 0;
    for (uint at = 0; at < count; at += WIDTH) {
        EACH_LANE(k) found += out[at + k] == first + at + k;
    }
    *right = found;
}
