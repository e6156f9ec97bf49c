kernel void sobel(global const uchar *image, global uchar *edges, int side) {
    int x = get_global_id(0), y = get_global_id(1), w = side + 2;
    global const uchar *p = image + y * w + x;
    int across = p[2] + 2 * p[w + 2] + p[2 * w + 2] - p[0] - 2 * p[w] - p[2 * w];
    int down = p[2 * w] + 2 * p[2 * w + 1] + p[2 * w + 2] - p[0] - 2 * p[1] - p[2];
    edges[y * side + x] = fmin(sqrt((float)(across * across + down * down)), 255.0f);
}
