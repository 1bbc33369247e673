#include "driver/large_stack.h"

#include <pthread.h>
#include <signal.h>

// Pages that are not touched cost nothing.
#define STACK_SIZE ((size_t)512 << 20)

bool run_on_large_stack(void *(*work)(void *data), void *data, bool caller_takes_signals) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool is_started = pthread_create(&thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    if (caller_takes_signals)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (is_started)
        pthread_join(thread, NULL);
    if (!caller_takes_signals)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_started;
}
