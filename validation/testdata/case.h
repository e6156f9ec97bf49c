// A case is a kernel that the tests launch on two work-groups of 100, so that every group ends with a
// partial wavefront. Each work-item has 16 random words to read and 16 words to write.
#define GROUP 100
#define CASE(name) kernel void name(global const uint *in, global uint *out)
#define ID ((uint)get_global_id(0))
#define LID ((uint)get_local_id(0))
#define IN(k) in[ID * 16 + (k)]
#define OUT(k) out[ID * 16 + (k)]
#define IN64(k) (IN(k) | (ulong)IN((k) + 1) << 32)
#define OUT64(k) ((global ulong *)&OUT(0))[(k) / 2]
#define OUT4(k) ((global uint4 *)&OUT(0))[(k) / 4]

// Results are compared bit for bit.
#pragma OPENCL FP_CONTRACT OFF
