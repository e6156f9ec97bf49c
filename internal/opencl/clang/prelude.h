// Read before every source.

// clang's header claims extensions that clsim lacks. half stays legal, so that only the kernels
// which compute with it are refused.
#undef __IMAGE_SUPPORT__
#undef cl_khr_fp16
#undef cl_ext_float_atomics
#undef cl_khr_extended_bit_ops
#undef cl_khr_integer_dot_product
#undef cl_khr_kernel_clock
#undef cl_khr_subgroup_ballot
#undef cl_khr_subgroup_clustered_reduce
#undef cl_khr_subgroup_extended_types
#undef cl_khr_subgroup_non_uniform_arithmetic
#undef cl_khr_subgroup_non_uniform_vote
#undef cl_khr_subgroup_rotate
#undef cl_khr_subgroup_shuffle
#undef cl_khr_subgroup_shuffle_relative

// Merging the calls in the arms of an if would hide a divergent barrier, and make a format
// string a run-time value.
#define __CLSIM_UNMERGED __attribute__((overloadable, convergent, nomerge))
void __CLSIM_UNMERGED barrier(cl_mem_fence_flags);
#if __OPENCL_C_VERSION__ >= 120
int printf(__constant const char *, ...) __attribute__((nomerge));
#endif

#if __OPENCL_C_VERSION__ >= 200
void __CLSIM_UNMERGED work_group_barrier(cl_mem_fence_flags);
void __CLSIM_UNMERGED work_group_barrier(cl_mem_fence_flags, memory_scope);
void __CLSIM_UNMERGED sub_group_barrier(cl_mem_fence_flags);
void __CLSIM_UNMERGED sub_group_barrier(cl_mem_fence_flags, memory_scope);

// The header's definition crashes clang 23.
reserve_id_t __clsim_null_reserve_id(void) __attribute__((const));
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __clsim_null_reserve_id()

// Pipe calls take no attributes, so clang would copy one that a whole group must reach together,
// and fuse those on different pipes. It does neither between two calls of __clsim_pin.
void __clsim_pin(void) __attribute__((convergent, nomerge));
#define __CLSIM_PINNED(type, call) \
    ({ __clsim_pin(); type __clsim_result = call; __clsim_pin(); __clsim_result; })
#define __CLSIM_PINNED_VOID(call) (__clsim_pin(), call, __clsim_pin())

#define read_pipe(...) __CLSIM_PINNED(int, read_pipe(__VA_ARGS__))
#define write_pipe(...) __CLSIM_PINNED(int, write_pipe(__VA_ARGS__))
#define reserve_read_pipe(...) __CLSIM_PINNED(reserve_id_t, reserve_read_pipe(__VA_ARGS__))
#define commit_read_pipe(...) __CLSIM_PINNED_VOID(commit_read_pipe(__VA_ARGS__))
#define reserve_write_pipe(...) __CLSIM_PINNED(reserve_id_t, reserve_write_pipe(__VA_ARGS__))
#define commit_write_pipe(...) __CLSIM_PINNED_VOID(commit_write_pipe(__VA_ARGS__))
#define work_group_reserve_read_pipe(...) __CLSIM_PINNED(reserve_id_t, work_group_reserve_read_pipe(__VA_ARGS__))
#define work_group_commit_read_pipe(...) __CLSIM_PINNED_VOID(work_group_commit_read_pipe(__VA_ARGS__))
#define work_group_reserve_write_pipe(...) __CLSIM_PINNED(reserve_id_t, work_group_reserve_write_pipe(__VA_ARGS__))
#define work_group_commit_write_pipe(...) __CLSIM_PINNED_VOID(work_group_commit_write_pipe(__VA_ARGS__))
#define sub_group_reserve_read_pipe(...) __CLSIM_PINNED(reserve_id_t, sub_group_reserve_read_pipe(__VA_ARGS__))
#define sub_group_commit_read_pipe(...) __CLSIM_PINNED_VOID(sub_group_commit_read_pipe(__VA_ARGS__))
#define sub_group_reserve_write_pipe(...) __CLSIM_PINNED(reserve_id_t, sub_group_reserve_write_pipe(__VA_ARGS__))
#define sub_group_commit_write_pipe(...) __CLSIM_PINNED_VOID(sub_group_commit_write_pipe(__VA_ARGS__))
#endif
