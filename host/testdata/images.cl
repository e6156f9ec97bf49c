#define ID get_global_id(0)

#define SHAPE(shape, take) \
    kernel void sample_##shape(read_only image##shape##_t im, sampler_t s, global float4 *at, global float4 *out) { \
        out[ID] = read_imagef(im, s, at[ID].take); \
    } \
    kernel void whole_##shape(read_only image##shape##_t im, sampler_t s, global float4 *at, global float4 *out) { \
        out[ID] = read_imagef(im, s, convert_int4_rtn(at[ID]).take); \
    }
SHAPE(1d, x) SHAPE(1d_array, xy) SHAPE(2d, xy) SHAPE(2d_array, xyzw) SHAPE(3d, xyzw)

// Each writes colours, and replaces them with what it reads back and with the border colour.
constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
#define TRIP(suffix, type) \
    kernel void trip_##suffix(read_write image1d_buffer_t im, read_only image1d_t same, global type *colours, global int *format) { \
        write_image##suffix(im, ID, colours[ID]); \
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item); \
        colours[ID] = read_image##suffix(im, (int)ID); \
        colours[get_global_size(0)] = read_image##suffix(same, bordered, -1); \
        vstore2((int2)(get_image_channel_order(im), get_image_channel_data_type(im)), 0, format); \
    }
TRIP(f, float4) TRIP(i, int4) TRIP(ui, uint4)

kernel void put(write_only image3d_t im, int4 at) { write_imagef(im, at, (float4)1); }
kernel void get(read_only image2d_array_t im, int4 at, global float4 *out) { *out = read_imagef(im, at); }

kernel void sizes(read_only image3d_t a, write_only image2d_array_t b, read_only image1d_array_t c, global int *out) {
    vstore4(get_image_dim(a), 0, out);
    vstore2(get_image_dim(b), 2, out);
    vstore4((int4)(get_image_depth(a), get_image_height(b), get_image_array_size(b), get_image_array_size(c)), 0, out + 6);
    out[10] = get_image_width(c);
}

kernel void depths(read_write image2d_depth_t a, read_only image2d_array_depth_t b, global float *out) {
    write_imagef(a, (int2)(1, 0), 0.25f);
    out[0] = read_imagef(a, (int2)(1, 0));
    out[1] = read_imagef(b, bordered, (int4)(0, 0, 1, 0));
    out[2] = read_imagef(b, bordered, (int4)(0, 9, 1, 0));
}

// clang 14 makes these four calls one, on an image and a sampler that are chosen at run time.
kernel void either(read_only image1d_t a, read_only image1d_t b, sampler_t s, global float *out) {
    float4 c;
    if (ID & 1) c = ID & 2 ? read_imagef(a, s, 1) : read_imagef(b, s, 1);
    else c = ID & 2 ? read_imagef(a, bordered, 1) : read_imagef(b, bordered, 1);
    out[ID] = c.x;
}

kernel void sum(read_only image2d_t im, global float *out) {
    float4 c = read_imagef(im, bordered, (int2)(get_global_id(0), get_global_id(1)));
    if (c.x + c.y + c.z + c.w > 0) *out = 1;
}
