#include "driver/signals.h"

#include <signal.h>
#include <unistd.h>

#include "driver/files.h"

enum { CRASH_STATUS = 4 }; // As gcc's.

// A signal handler has no other way to reach anything.
static Cleanup *volatile pending;

static void on_interruption(int number) {
    remove_leftovers(pending);
    raise(number);
}

static void say(const char *text) {
    write_all(STDERR_FILENO, text, strlen(text));
}

static void on_crash(int number) {
    const Context *context = pending->compilation;
    say("hone: internal compiler error: ");
    say(number == SIGSEGV || number == SIGBUS ? "invalid memory access" : "crash");
    if (context) {
        say(" in phase '");
        say(context->phase);
        if (context->function_name) {
            say("', in function '");
            say(context->function_name);
        }
        say("', compiling '");
        say(context->options.input_name);
        say("'");
    }
    say("\nThis is a fault in hone. Please report it, with the command and the output of the same command with -E.\n");
    remove_leftovers(pending);
    _exit(CRASH_STATUS);
}

// Leaves alone a signal that hone's parent ignores, or that a sanitizer handles.
static void catch_signal(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    struct sigaction before;
    sigaction(number, &action, &before);
    if (before.sa_handler != SIG_DFL)
        sigaction(number, &before, NULL);
}

void catch_signals(Cleanup *cleanup, void *spare_stack, size_t size) {
    static const int INTERRUPTIONS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGXCPU};
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    pending = cleanup;
    stack_t before;
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = size}, &before);
    if (!(before.ss_flags & SS_DISABLE))
        sigaltstack(&before, NULL);
    // Were it ignored, a tool's status would be lost.
    cleanup->ignored_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    for (size_t i = 0; i < COUNT_OF(INTERRUPTIONS); i++)
        catch_signal(INTERRUPTIONS[i], on_interruption);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        catch_signal(CRASHES[i], on_crash);
}

void restore_signals(const Cleanup *cleanup) {
    if (cleanup->ignored_children)
        signal(SIGCHLD, SIG_IGN);
}
