// `stores` stores and then a fence at device scope, in every round.
kernel void fence(global uint *out, uint rounds) {
    for (uint i = 0; i < rounds; i++) {
        for (uint k = 0; k < STORES; k++) out[(i * STORES + k) * get_global_size(0) + get_global_id(0)] = i;
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
    }
}
