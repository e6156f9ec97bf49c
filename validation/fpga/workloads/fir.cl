// A bank of complex filters in one loop, LANES samples an iteration. Each filter's samples follow
// a run of padding, during which its taps are shifted in, LOADED at a time.
#define TAPS 32

kernel void fir(global const float2 *restrict samples, global const float2 *restrict taps, global float2 *restrict out,
                uint filters, uint steps) {
    float2 window[TAPS + LANES - 1] = {0}, weights[TAPS] = {0};
    uint step = 0, tap = 0;
    for (uint i = 0; i < filters * steps; i++) {
#pragma unroll
        for (int k = 0; k < TAPS + LANES - 1; k++) window[k] = k < TAPS - 1 ? window[k + LANES] : samples[i * LANES + k - (TAPS - 1)];
        if (step < TAPS / LOADED) {
#pragma unroll
            for (int k = 0; k < TAPS; k++) weights[k] = k < TAPS - LOADED ? weights[k + LOADED] : taps[tap + k - (TAPS - LOADED)];
            tap += LOADED;
        }
#pragma unroll
        for (int lane = 0; lane < LANES; lane++) {
            float2 sum = 0;
#pragma unroll
            for (int k = 0; k < TAPS; k++) {
                float2 x = window[lane + TAPS - 1 - k], w = weights[k];
                sum += (float2)(x.x * w.x - x.y * w.y, x.x * w.y + x.y * w.x);
            }
            out[i * LANES + lane] = sum;
        }
        step = step + 1 == steps ? 0 : step + 1;
    }
}

// It counts the outputs past the first `skip` that equal `wanted`.
kernel void verify(global const float2 *restrict out, global uint *restrict right, uint skip, uint count, float2 wanted) {
    uint found = 0;
    for (uint i = skip; i < count; i++) found += out[i].x == wanted.x & out[i].y == wanted.y;
    *right = found;
}
