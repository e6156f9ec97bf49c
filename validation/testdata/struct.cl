typedef struct {
    char tag;
    long big;
    short steps[3];
    float2 point;
} Settings;

// Every work-item changes a copy of its own.
kernel void by_value(Settings s, global long *out) {
    uint i = get_global_id(0);
    s.steps[i % 3] += i;
    out[i] = s.tag + s.big + s.steps[0] + 10 * s.steps[1] + 100 * s.steps[2] + (long)s.point.y;
}
