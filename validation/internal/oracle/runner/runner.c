// Plays a job on the first OpenCL device: runner RESULT <JOB. Package oracle writes the job, a
// sequence of 64-bit numbers and of blobs, each its length and bytes. The result is the final bytes of
// every buffer, back to back. Standard output is left to the kernels' printf.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_ARG, LOCAL_ARG, VALUE_ARG };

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

static cl_int set_arg(cl_kernel kernel, cl_uint i) {
    switch (number()) {
    case BUFFER_ARG:
        return clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[number()]);
    case LOCAL_ARG:
        return clSetKernelArg(kernel, i, number(), NULL);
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
