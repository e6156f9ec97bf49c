// An array of structures, in doubles.
kernel void particles(global double *state, double dt) {
    global double *p = state + 6 * get_global_id(0);
    double pull = dt / (1 + p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
    for (int k = 0; k < 3; k++) {
        p[3 + k] -= pull * p[k];
        p[k] += dt * p[3 + k];
    }
}
