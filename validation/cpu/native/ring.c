// ring KIB...: a producer and a consumer on two cores, as in ring.cl. For each size it prints the
// median GB/s over spans of 256 KiB, which leaves out those in which a thread was stopped.
#include "clock.h"
#include <pthread.h>
#include <stdatomic.h>

enum { CHUNK = 1024 / sizeof(Vector), SPAN = 256, SPANS = 512, WARM_LAPS = 2 };

static _Alignas(128) atomic_uint written;
static _Alignas(128) atomic_uint taken;
static _Alignas(128) Vector *slots;
static unsigned size, chunks;

// A thread that waits this long has lost its partner to another program, and lets that one run.
#define WAIT_WHILE(condition) for (int tries = 1; condition; tries++) if (tries % 200000 == 0) nanosleep(&(struct timespec){0, 1000}, NULL)

static void *produce(void *unused) {
    pin(1);
    for (unsigned n = 0, seen = 0; n < chunks; n++) {
        WAIT_WHILE(n - seen == size && n - (seen = atomic_load_explicit(&taken, memory_order_acquire)) == size);
        Vector *slot = slots + (n & (size - 1)) * CHUNK;
        for (unsigned i = 0; i < CHUNK; i++) slot[i] = (Vector){0} + n;
        atomic_fetch_add(&written, 1);
    }
    return unused;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void measure(void) {
    static double took[SPANS];
    unsigned warm = (WARM_LAPS * size + SPAN - 1) / SPAN * SPAN;
    slots = allocate(size * 1024ul), chunks = warm + SPANS * SPAN, written = taken = 0;
    pthread_t producer;
    require(pthread_create(&producer, NULL, produce, NULL) == 0, "starting a thread");
    Vector sum = {0};
    double last = 0;
    for (unsigned n = 0, seen = 0; n < chunks; n++) {
        WAIT_WHILE(n == seen && n == (seen = atomic_load_explicit(&written, memory_order_acquire)));
        Vector *slot = slots + (n & (size - 1)) * CHUNK;
        for (unsigned i = 0; i < CHUNK; i++) sum += slot[i];
        atomic_fetch_add(&taken, 1);
        if ((n + 1) % SPAN == 0) {
            double now = nanoseconds();
            if (n >= warm) took[(n - warm) / SPAN] = now - last;
            last = now;
        }
    }
    pthread_join(producer, NULL);
    free(slots);
    require(sum[0] == (uint32_t)((uint64_t)chunks * (chunks - 1) / 2 * CHUNK), "checking what came through the ring");

    qsort(took, SPANS, sizeof *took, ascending);
    printf("%.3f\n", SPAN * 1024 / took[SPANS / 2]);
}

int main(int argc, char **argv) {
    pin(0);
    for (int i = 1; i < argc; i++) {
        size = atoi(argv[i]);
        require(size > 0 && (size & (size - 1)) == 0, "a size must be a power of two");
        measure();
    }
}
