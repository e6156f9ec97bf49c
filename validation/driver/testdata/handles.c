// Calls the driver's table directly, since the loader would answer for some null handles itself.
// The test writes calls.h from Khronos's header.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdio.h>

typedef uintptr_t word;
typedef word entry(word, word, word, word, word, word, word, word, word, word, word, word, word, word);

enum { PLATFORM, DEVICE, CONTEXT, COMMAND_QUEUE, MEM_OBJECT, PROGRAM, KERNEL, EVENT, SAMPLER, KINDS };
static word good[KINDS], gone[KINDS];
static entry **table;
static int calls;

static void make(word *made) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, (size_t[]){1}, (const unsigned char *[]){(unsigned char *)"?"}, NULL, NULL);
    void *all[] = {platform, device, context, clCreateCommandQueueWithProperties(context, device, NULL, NULL), clCreateBuffer(context, 0, 4, NULL, NULL),
        program, clCreateKernel(program, "apply", NULL), clCreateUserEvent(context, NULL), clCreateSamplerWithProperties(context, NULL, NULL)};
    for (int i = 0; i < KINDS; i++) made[i] = (word)all[i];
}

static word call(int index, word *a) { return table[index](a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]); }

// try spoils one handle of a call in each way. The code comes through an argument if codeAt is 0 or more,
// and if it is -2 there is none.
static void try(const char *name, int offset, int codeAt, int at, int kind, int code, int mayBeNull, word *args) {
    word stranger[] = {0, good[(kind + 1) % KINDS], gone[kind], 8};
    for (int way = mayBeNull; way < 4; way++, calls++) {
        cl_int got = 0;
        if (args[at] = stranger[way], codeAt >= 0) args[codeAt] = (word)&got;
        word result = call(offset / 8, args);
        if (codeAt == -1) got = result, result = 0;
        if (result || codeAt != -2 && got != code) printf("%s, argument %d, way %d: %d for %d\n", name, at, way, got, code);
    }
}

int main(void) {
    make(good);
    make(gone);
    gone[PLATFORM] = gone[DEVICE] = 16; // these never go
    if (clReleaseSampler((void *)gone[SAMPLER]) || clReleaseEvent((void *)gone[EVENT]) || clReleaseKernel((void *)gone[KERNEL]) ||
        clReleaseProgram((void *)gone[PROGRAM]) || clReleaseMemObject((void *)gone[MEM_OBJECT]) ||
        clReleaseCommandQueue((void *)gone[COMMAND_QUEUE]) || clReleaseContext((void *)gone[CONTEXT])) return 9;
    table = *(entry ***)good[PLATFORM];
#include "calls.h"
    for (int i = 0; i < sizeof(cl_icd_dispatch) / 8; i++) call(i, (word[14]){0});
    printf("%d calls\n", calls);
}
