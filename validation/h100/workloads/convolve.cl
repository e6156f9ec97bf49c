kernel void convolve(global const float *image, global const float *mask, global float *out, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) sum += mask[j * 5 + i] * image[(y + j) * (side + 4) + x + i];
    out[y * side + x] = sum;
}
