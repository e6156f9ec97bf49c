// Loads of WORDS words, `stride` elements apart, that hit in L1 or come from local memory: the load unit's rate.
#if WORDS == 4
typedef float4 element;
#define SUM(v) (v.x + v.y + v.z + v.w)
#else
typedef float element;
#define SUM(v) v
#endif
kernel void lookups(global const element *src, global float *out, uint stride, uint rounds) {
    uint first = get_local_id(0) % 32 * stride;
#if SHARED
    local element tile[1280];
    for (uint i = get_local_id(0); i < 1280; i += 256) tile[i] = src[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global const element *tile = src;
#endif
    float sum = 0;
    for (uint i = 0; i < rounds; i++) {
        element v = tile[first + i];
        sum += SUM(v);
    }
    out[get_global_id(0)] = sum;
}
