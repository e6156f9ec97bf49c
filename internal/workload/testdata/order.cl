// Callers of any scope share out the numbers below total, count at a time, and send (caller, number).
// The consumer's callers share out the log in the same way, and add who they are to each packet.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

enum { PLAIN, ITEM, SUB_GROUP, GROUP };

typedef struct { uint caller, callers, member, members; } place;

place locate(uint scope) {
    if (scope == GROUP) return (place){get_group_id(0), get_num_groups(0), get_local_id(0), get_local_size(0)};
    if (scope == SUB_GROUP)
        return (place){get_group_id(0) * get_num_sub_groups() + get_sub_group_id(), get_num_groups(0) * get_num_sub_groups(),
                       get_sub_group_local_id(), get_sub_group_size()};
    return (place){get_global_id(0), get_global_size(0), 0, 1};
}

#define RESERVED(reserve, commit, move)                                   \
    for (uint first = me.caller * count; first < total; first += me.callers * count) { \
        uint n = min(count, total - first);                               \
        reserve_id_t id;                                                  \
        do id = reserve(p, n);                                            \
        while (!is_valid_reserve_id(id));                                 \
        for (uint i = me.member; i < n; i += me.members) move(p, id, i, me.caller, first + i, log); \
        commit(p, id);                                                    \
    }

#define SEND(p, id, i, caller, number, log) { uint2 v = (uint2)(caller, number); write_pipe(p, id, i, &v); }
#define TAKE(p, id, i, caller, number, log) { uint2 v; read_pipe(p, id, i, &v); log[number] = (uint4)(v, caller, 1); }

kernel void produce(write_only pipe uint2 p, uint scope, uint count, uint total) {
    place me = locate(scope);
    if (scope == GROUP) RESERVED(work_group_reserve_write_pipe, work_group_commit_write_pipe, SEND)
    else if (scope == SUB_GROUP) RESERVED(sub_group_reserve_write_pipe, sub_group_commit_write_pipe, SEND)
    else if (scope == ITEM) RESERVED(reserve_write_pipe, commit_write_pipe, SEND)
    else for (uint i = me.caller; i < total; i += me.callers) {
        uint2 v = (uint2)(me.caller, i);
        while (write_pipe(p, &v) != 0) {}
    }
}

kernel void consume(read_only pipe uint2 p, uint scope, uint count, uint total, global uint4 *log) {
    place me = locate(scope);
    if (scope == GROUP) RESERVED(work_group_reserve_read_pipe, work_group_commit_read_pipe, TAKE)
    else if (scope == SUB_GROUP) RESERVED(sub_group_reserve_read_pipe, sub_group_commit_read_pipe, TAKE)
    else if (scope == ITEM) RESERVED(reserve_read_pipe, commit_read_pipe, TAKE)
    else for (uint i = me.caller; i < total; i += me.callers) {
        uint2 v;
        while (read_pipe(p, &v) != 0) {}
        log[i] = (uint4)(v, me.caller, 1);
    }
}
