// With -fexceptions, cleanups run while a thread's exit unwinds through their frames.
// flags: -fexceptions -pthread
#include <assert.h>
#include <pthread.h>

static int trace;

static void note(int *digit) {
    trace = 10 * trace + *digit;
}

static void handler(void *digit) {
    note(digit);
}

static __attribute__((noinline)) int exit_if(int condition) {
    if (condition)
        pthread_exit(0);
    return 1;
}

static int inner(int step) {
    int first __attribute__((cleanup(note))) = 1;
    first += exit_if(step == 0);
    char array[step + 1];
    int second __attribute__((cleanup(note))) = sizeof array + 5;
    return exit_if(step == 1);
}

static void *run(void *step) {
    int digit = 9;
    pthread_cleanup_push(handler, &digit);
    inner(*(int *)step);
    pthread_cleanup_pop(0);
    return 0;
}

static int trace_of(int step) {
    pthread_t thread;
    trace = 0;
    assert(pthread_create(&thread, 0, run, &step) == 0 && pthread_join(thread, 0) == 0);
    return trace;
}

int main(void) {
    assert(trace_of(0) == 19 && trace_of(1) == 729 && trace_of(2) == 82);
}
