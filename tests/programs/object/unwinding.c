// The unwinder gets through frames of every kind, and runs their cleanups with the saved registers restored.
// flags: -fexceptions -pthread
#include <pthread.h>

static int order;
static volatile int one = 1;

static void record(int *digit) {
    order = order * 10 + *digit;
}

__attribute__((noinline)) static int leave(volatile char *memory) {
    if (one)
        pthread_exit(0);
    return *memory;
}

__attribute__((noinline)) static int aligned_frame(void) {
    _Alignas(64) char memory[64] = {0};
    __attribute__((cleanup(record))) int digit = one;
    return leave(memory) + 1;
}

__attribute__((noinline)) static int no_cleanup(int early) {
    if (!early)
        return 0;
    int a = one;
    int b = one;
    int c = one;
    return aligned_frame() * a + b * c;
}

__attribute__((noinline)) static int variable_frame(int size) {
    volatile char memory[size];
    __attribute__((cleanup(record))) int digit = one + 1;
    memory[0] = 1;
    return no_cleanup(memory[0]) + 1;
}

static void *run(void *argument) {
    __attribute__((cleanup(record))) int outer = one + 3;
    {
        __attribute__((cleanup(record))) int inner = one + 2;
        variable_frame(100 * one);
    }
    return argument;
}

int main(void) {
    pthread_t thread;
    if (pthread_create(&thread, 0, run, 0) || pthread_join(thread, 0))
        return 1;
    return order != 1234;
}
