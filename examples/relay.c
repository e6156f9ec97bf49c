// Two kernels on two queues, joined by a pipe that is smaller than the data.
//
//   cc -o relay relay.c -lOpenCL
//   clsim exec -c r9nano -- ./relay
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 1024, PACKETS = 128 };

static const char *source =
    "kernel void produce(global const uint *in, write_only pipe uint link) {\n"
    "    uint value = in[get_global_id(0)];\n"
    "    while (write_pipe(link, &value)) {}\n"
    "}\n"
    "kernel void consume(read_only pipe uint link, global uint *total) {\n"
    "    uint value;\n"
    "    while (read_pipe(link, &value)) {}\n"
    "    atomic_add(total, value);\n"
    "}\n";

static cl_int status;

#define CHECK(call) ((void)(call), status ? (fprintf(stderr, "line %d: error %d\n", __LINE__, status), exit(1)) : (void)0)
#define DO(call) CHECK(status = call)

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_program program;
    DO(clGetPlatformIDs(1, &platform, NULL));
    DO(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    CHECK(context = clCreateContext(NULL, 1, &device, NULL, NULL, &status));
    CHECK(program = clCreateProgramWithSource(context, 1, &source, NULL, &status));
    DO(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));

    cl_uint values[ITEMS], sum = 0;
    for (int i = 0; i < ITEMS; i++) values[i] = i;
    cl_mem in, link, total;
    CHECK(in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status));
    CHECK(total = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sum, &sum, &status));
    CHECK(link = clCreatePipe(context, 0, sizeof(cl_uint), PACKETS, NULL, &status));

    const char *names[] = {"produce", "consume"};
    cl_mem args[] = {in, link, total};
    cl_command_queue queues[2];
    size_t global = ITEMS, local = 64;
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel;
        CHECK(queues[i] = clCreateCommandQueueWithProperties(context, device, NULL, &status));
        CHECK(kernel = clCreateKernel(program, names[i], &status));
        DO(clSetKernelArg(kernel, 0, sizeof(cl_mem), &args[i]));
        DO(clSetKernelArg(kernel, 1, sizeof(cl_mem), &args[i + 1]));
        DO(clEnqueueNDRangeKernel(queues[i], kernel, 1, NULL, &global, &local, 0, NULL, NULL));
        DO(clFlush(queues[i]));
    }
    DO(clEnqueueReadBuffer(queues[1], total, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL));
    DO(clFinish(queues[0]));
    printf("sum %u\n", sum);
    return sum != ITEMS * (ITEMS - 1) / 2;
}
