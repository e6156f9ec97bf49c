// Plays a job on the first OpenCL device: runner RESULT <JOB. Package oracle writes the job, a
// sequence of 64-bit numbers and of blobs, each its length and bytes. The result is the final bytes of
// every buffer, back to back. Standard output is left to the kernels' printf.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_ARG, LOCAL_ARG, VALUE_ARG, IMAGE_ARG, SAMPLER_ARG };

typedef struct {
    size_t size;
    char *bytes; // followed by a zero
} Blob;

static cl_int status;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem *buffers;

static void require(int holds, const char *doing) {
    if (holds) return;
    fprintf(stderr, "%s failed (OpenCL status %d)\n", doing, status);
    exit(1);
}

static void check(cl_int result, const char *doing) { require((status = result) == CL_SUCCESS, doing); }

static size_t number(void) {
    uint64_t n;
    require(fread(&n, sizeof n, 1, stdin) == 1, "reading the job");
    return n;
}

static Blob blob(void) {
    Blob b = {.size = number()};
    b.bytes = calloc(b.size + 1, 1);
    require(b.bytes && fread(b.bytes, 1, b.size, stdin) == b.size, "reading the job");
    return b;
}

// Reads a list of up to three sizes, and gives their number.
static cl_uint range(size_t sizes[3]) {
    size_t n = number();
    require(n <= 3, "reading a range");
    for (size_t i = 0; i < n; i++) sizes[i] = number();
    return n;
}

static void open_device(void) {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "creating a context");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "creating a queue");
}

static cl_program build(void) {
    const char *source = blob().bytes, *options = blob().bytes;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "creating the program");
    cl_int built = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (built != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(built, "building the program");
    return program;
}

// An image lasts for one launch, and is copied from its buffer and back.
typedef struct {
    cl_mem image, buffer;
    size_t region[3];
} Image;

enum { MAX_IMAGES = 128 };
static const size_t origin[3];
static Image images[MAX_IMAGES];
static size_t image_count;

static cl_mem *image(void) {
    require(image_count < MAX_IMAGES, "counting images");
    Image *made = &images[image_count++];
    made->buffer = buffers[number()];
    cl_image_format format;
    format.image_channel_order = number();
    format.image_channel_data_type = number();
    cl_image_desc desc = {.image_type = number()};
    size_t *region = made->region;
    region[1] = region[2] = 1;
    desc.image_array_size = region[range(region) - 1];
    desc.image_width = region[0], desc.image_height = region[1], desc.image_depth = region[2];
    made->image = clCreateImage(context, 0, &format, &desc, NULL, &status);
    check(status, "creating an image");
    check(clEnqueueCopyBufferToImage(queue, made->buffer, made->image, 0, origin, region, 0, NULL, NULL), "filling an image");
    return &made->image;
}

static void store_images(void) {
    while (image_count > 0) {
        Image *used = &images[--image_count];
        check(clEnqueueCopyImageToBuffer(queue, used->image, used->buffer, origin, used->region, 0, 0, NULL, NULL), "storing an image");
    }
}

static cl_sampler sampler(void) {
    size_t normalized = number(), address = number(), linear = number();
    cl_sampler made = clCreateSampler(context, normalized, CL_ADDRESS_NONE + address, CL_FILTER_NEAREST + linear, &status);
    check(status, "creating a sampler");
    return made;
}

static cl_int set_arg(cl_kernel kernel, cl_uint i) {
    switch (number()) {
    case BUFFER_ARG:
        return clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[number()]);
    case LOCAL_ARG:
        return clSetKernelArg(kernel, i, number(), NULL);
    case IMAGE_ARG:
        return clSetKernelArg(kernel, i, sizeof(cl_mem), image());
    case SAMPLER_ARG:
        return clSetKernelArg(kernel, i, sizeof(cl_sampler), &(cl_sampler){sampler()});
    }
    Blob value = blob();
    return clSetKernelArg(kernel, i, value.size, value.bytes);
}

static void launch(cl_program program) {
    const char *name = blob().bytes;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, name);
    size_t global[3], local[3], offset[3];
    cl_uint dimensions = range(global), has_local = range(local), has_offset = range(offset);
    size_t repeats = number(), args = number();
    for (size_t i = 0; i < args; i++) check(set_arg(kernel, i), name);
    while (repeats--)
        check(clEnqueueNDRangeKernel(queue, kernel, dimensions, has_offset ? offset : NULL, global,
                                     has_local ? local : NULL, 0, NULL, NULL), name);
    store_images();
    check(clFinish(queue), name);
}

int main(int argc, char **argv) {
    FILE *result = argc == 2 ? fopen(argv[1], "wb") : NULL;
    require(result != NULL, "opening RESULT");
    open_device();
    cl_program program = build();

    size_t count = number();
    Blob *contents = calloc(count, sizeof *contents);
    buffers = calloc(count, sizeof *buffers);
    for (size_t i = 0; i < count; i++) {
        contents[i] = blob();
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, contents[i].size, contents[i].bytes, &status);
        check(status, "creating a buffer");
    }
    for (size_t n = number(); n > 0; n--) launch(program);
    for (size_t i = 0; i < count; i++) {
        Blob b = contents[i];
        check(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, b.size, b.bytes, 0, NULL, NULL), "reading a buffer");
        require(fwrite(b.bytes, 1, b.size, result) == b.size, "writing the result");
    }
    require(fclose(result) == 0, "writing the result");
}
