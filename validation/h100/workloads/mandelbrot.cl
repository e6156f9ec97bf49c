kernel void mandelbrot(global uint *out, int side, uint most) {
    int x = get_global_id(0), y = get_global_id(1);
    float cr = 3.0f * x / side - 2, ci = 3.0f * y / side - 1.5f, r = 0, i = 0;
    uint n = 0;
    while (n < most && r * r + i * i < 4) {
        float next = r * r - i * i + cr;
        i = 2 * r * i + ci;
        r = next;
        n++;
    }
    out[y * side + x] = n;
}
