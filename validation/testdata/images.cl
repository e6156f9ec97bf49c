#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define ID get_global_id(0)

// Random coordinates from -1 to 2 times scale.
#define SAMPLE(shape, take) \
    kernel void sample_##shape(read_only image##shape##_t im, sampler_t s, float scale, global float4 *at, global float4 *out) { \
        out[ID] = read_imagef(im, s, ((3 * at[ID] - 1) * scale).take); \
    }
SAMPLE(1d, x) SAMPLE(1d_array, xy) SAMPLE(2d, xy) SAMPLE(2d_array, xyzw) SAMPLE(3d, xyzw)

#define AT (int4)(ID % 4, ID / 4 % 4, ID / 16, 0)
#define CONVERT(suffix, type, colour) \
    kernel void convert_##suffix(read_only image3d_t from, write_only image3d_t to, global float4 *at, global type *out) { \
        out[ID] = read_image##suffix(from, AT); \
        write_image##suffix(to, AT, colour); \
    }
CONVERT(f, float4, 3 * at[ID] - 1.5f)
CONVERT(i, int4, as_int4(at[ID]) << 9 >> (int)ID)
CONVERT(ui, uint4, as_uint4(at[ID]) << 9 >> (uint)ID)
