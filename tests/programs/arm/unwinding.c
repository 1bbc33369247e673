// target: arm
// flags: -fexceptions -pthread
// Unwinds through each shape of frame. The cleanup at the top sees whether its registers were restored.
#include <assert.h>
#include <pthread.h>
#include <stdarg.h>

#define APART __attribute__((noinline, noipa))

static volatile int seed = 3;
static int cleanups;

static void count(const int *step) {
    cleanups += *step;
}

APART static void use(void *memory) {
    if (!memory)
        pthread_exit(NULL);
}

APART static int crowded(int x) {
    int a = seed, b = seed, c = seed, d = seed, e = seed, f = seed, g = seed;
    double p = seed, q = seed;
    char large[5000];
    use(large);
    use(NULL);
    return a * x + b * c + d * e + f * g + (int)(p / q);
}

APART static int variadic(int x, ...) {
    va_list list;
    char medium[300];
    va_start(list, x);
    use(medium);
    int result = crowded(va_arg(list, int));
    va_end(list);
    return result + 1;
}

APART static int dynamic(int size) {
    __attribute__((cleanup(count))) int step = 10;
    char variable[size];
    use(variable);
    return variadic(1, 2) + 1;
}

APART static int over_aligned(int size) {
    _Alignas(64) char aligned[8];
    use(aligned);
    return dynamic(size) + 1;
}

static void *run(void *argument) {
    int a = seed, b = seed + 1, c = seed + 2;
    double wide = seed;
    __attribute__((cleanup(count))) int step = 0;
    use(&step);
    step = a + b + c + (int)wide;
    over_aligned(a * 9);
    return argument;
}

int main(void) {
    pthread_t thread;
    assert(pthread_create(&thread, NULL, run, NULL) == 0 && pthread_join(thread, NULL) == 0 && cleanups == 25);
}
