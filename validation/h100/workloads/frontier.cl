// A level of a breadth-first search: vertices have from 0 to 15 edges, and a quarter are active.
kernel void frontier(global const uint *level, global const uint *degree, global const uint *edges, global uint *reached) {
    uint v = get_global_id(0);
    if (level[v] != 0) return;
    for (uint e = 0; e < degree[v]; e++) {
        uint other = edges[v * 16 + e];
        if (level[other] == 3) reached[other] = 1;
    }
}
