// One step of Floyd and Warshall's shortest paths.
kernel void paths(global uint *distance, uint side, uint via) {
    uint x = get_global_id(0), y = get_global_id(1), other = distance[y * side + via] + distance[via * side + x];
    if (other < distance[y * side + x]) distance[y * side + x] = other;
}
