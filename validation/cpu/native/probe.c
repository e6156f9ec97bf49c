// Prints the figures from which a hardware file for this machine is written. With an argument it
// only holds core 1 with a thread that does nearly nothing, until its input ends: where that is core
// 0's sibling, a busy machine then has quiet moments.
#include "clock.h"
#include <immintrin.h>
#include <pthread.h>
#include <stdatomic.h>

#define LEAST(tries, work) ({ \
    double least = INFINITY; \
    for (int try = 0; try < (tries); try++) { double from = nanoseconds(); work; least = fmin(least, nanoseconds() - from); } \
    least; })

static double gigahertz(void) {
    enum { N = 100000, CYCLES = 3 }; // of a multiplication
    uint64_t x = 3;
    return N * CYCLES / LEAST(200, for (int i = 0; i < N; i++) { x *= x; __asm__ volatile("" : "+r"(x)); });
}

static double gather(int wide) {
    enum { N = 1000 };
    int *table = allocate(256);
    __m256i indices = wide ? _mm256_set_epi64x(0, 18, 36, 54) : _mm256_set_epi32(0, 9, 18, 27, 36, 45, 54, 63), sum = indices;
    return LEAST(3000, for (int i = 0; i < N; i++) {
        sum ^= wide ? _mm256_castsi128_si256(_mm256_i64gather_epi32(table, indices, sizeof *table))
                    : _mm256_i32gather_epi32(table, indices, sizeof *table);
        __asm__ volatile("" : "+x"(indices), "+x"(sum));
    }) / N;
}

static double latency(size_t bytes) {
    enum { STEPS = 4000, WORDS = 16 };
    size_t lines = bytes / 64;
    uint32_t *next = allocate(bytes), at = 0;
    for (size_t i = 0; i < lines; i++) next[i * WORDS] = i * WORDS;
    for (size_t i = lines - 1; i > 0; i--) { // Sattolo's shuffle makes one cycle
        size_t j = random() % i;
        uint32_t kept = next[i * WORDS];
        next[i * WORDS] = next[j * WORDS], next[j * WORDS] = kept;
    }
    for (size_t i = 0; i < lines && i < 600000; i++) at = next[at];
    double least = LEAST(400, for (int i = 0; i < STEPS; i++) at = next[at]; __asm__ volatile("" : "+r"(at)));
    free(next);
    return least / STEPS;
}

static double bandwidth(size_t bytes) {
    enum { PART = 1 << 20, STEP = 8 };
    size_t at = 0, n = bytes / sizeof(Vector);
    Vector *data = allocate(bytes), sum = {0};
    double least = LEAST(400, for (size_t i = 0; i < PART / sizeof(Vector); i += STEP, at = (at + STEP) & (n - 1)) {
        Vector *v = data + at;
        sum += (v[0] ^ v[1] ^ v[2] ^ v[3]) + (v[4] ^ v[5] ^ v[6] ^ v[7]);
    } __asm__ volatile("" : "+x"(sum)));
    free(data);
    return PART / least;
}

static void *hold(void *unused) {
    for (pin(1);;) __builtin_ia32_pause();
    return unused;
}

static _Alignas(128) atomic_int ball;

static void *answer(void *unused) {
    pin(1);
    for (int seen; (seen = ball) >= 0;)
        if (seen == 1) atomic_compare_exchange_strong(&ball, &seen, 0);
    return unused;
}

// One way of a ping-pong is two moves of the line: one to write it, and one to read it.
static double line_move(void) {
    enum { TRIPS = 200 };
    pthread_t other;
    require(pthread_create(&other, NULL, answer, NULL) == 0, "starting a thread");
    double least = INFINITY;
    for (double end = nanoseconds() + 1e9; nanoseconds() < end;)
        least = fmin(least, LEAST(1, for (int i = 0; i < TRIPS; i++) { ball = 1; while (ball) {} }));
    ball = -1;
    pthread_join(other, NULL);
    return least / TRIPS / 4;
}

int main(int argc, char **argv) {
    pin(0);
    double move = argc > 1 ? 0 : line_move();
    pthread_t holder;
    require(pthread_create(&holder, NULL, hold, NULL) == 0, "starting a thread");
    if (argc > 1) return getchar() != EOF;
    double ghz = gigahertz();
    printf("clock: %.2f GHz\n", ghz);
    printf("reading the time: %.0f ns\n", LEAST(1000, ));
    printf("atomic: %.1f cycles\n", LEAST(50, for (int i = 0; i < 1000; i++) ball += 2) / 1000 * ghz);
    printf("a gather of 8, and of 4 by 64-bit offsets: %.1f and %.1f cycles\n", gather(0) * ghz, gather(1) * ghz);
    printf("a line between cores: %.0f cycles\n\n", move * ghz);
    printf("%8s %12s %10s\n", "KiB", "load, cycles", "read, GB/s");
    for (size_t kib = 16; kib <= 65536; kib *= kib < 1024 ? 4 : 2)
        printf("%8zu %12.1f %10.1f\n", kib, latency(kib << 10) * ghz, bandwidth(kib << 10));
}
