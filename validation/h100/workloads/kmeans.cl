kernel void nearest(global const float *points, global const float *centres, global int *owner, int clusters, int features) {
    int me = get_global_id(0), count = get_global_size(0), best = 0;
    float least = 1e30f;
    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float d = points[f * count + me] - centres[c * features + f];
            distance += d * d;
        }
        if (distance < least) { least = distance; best = c; }
    }
    owner[me] = best;
}
