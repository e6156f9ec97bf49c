// One step of a bitonic sort.
kernel void bitonic(global uint *keys, uint run, uint reach) {
    uint i = get_global_id(0), low = 2 * i - (i & (reach - 1)), a = keys[low], b = keys[low + reach];
    if ((a > b) == ((low & run) == 0)) { keys[low] = b; keys[low + reach] = a; }
}
