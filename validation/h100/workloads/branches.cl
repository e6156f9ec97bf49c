// A loop whose end is not known beforehand, so that every round has its branch.
kernel void branches(global uint *out, uint last) {
    uint v = 0;
    while (v < last) v += (v >> 20) + 1;
    out[get_global_id(0)] = v;
}
