// What the probes and the ring share. They take the least of many short timings, which leaves out
// the time that other programs had the core.
#define _GNU_SOURCE
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

typedef uint32_t Vector __attribute__((vector_size(32)));

static inline double nanoseconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static inline void require(int holds, const char *doing) {
    if (holds) return;
    perror(doing);
    exit(1);
}

// Asks for huge pages, since clsim has no TLB.
static inline void *allocate(size_t bytes) {
    size_t page = 2 << 20, whole = (bytes + page - 1) / page * page;
    void *memory = aligned_alloc(page, whole);
    require(memory != NULL, "allocating");
    madvise(memory, whole, MADV_HUGEPAGE);
    return memset(memory, 0, whole);
}

static inline void pin(int core) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(core, &set);
    require(sched_setaffinity(0, sizeof set, &set) == 0, "pinning a thread (cores 0 and 1 are needed)");
}
