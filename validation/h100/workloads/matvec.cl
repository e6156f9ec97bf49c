// A row for each work-item, so that neighbours read far apart.
kernel void matvec(global const float *matrix, global const float *xs, global float *ys, int columns) {
    int row = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < columns; k++) sum += matrix[row * columns + k] * xs[k];
    ys[row] = sum;
}
