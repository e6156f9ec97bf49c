// Preloaded into the oracle's runner. PoCL's trace has times only for a queue with profiling on.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status) {
    __typeof__(clCreateCommandQueue) *create = dlsym(RTLD_NEXT, "clCreateCommandQueue");
    return create(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
}
