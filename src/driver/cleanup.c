#include "driver/cleanup.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/files.h"

enum { CRASH_STATUS = 4 }; // As gcc's.

typedef struct Temporary {
    const char *path;
    const struct Temporary *next;
} Temporary;

// The program's one mutable global: a signal handler has no other way to reach anything.
static volatile struct {
    const Temporary *temporaries;
    const char *incomplete_output;
    pid_t tool;
    const Context *compilation;
} pending;

void remove_at_end(Arena *arena, const char *path) {
    volatile Temporary *temporary = NEW(arena, Temporary);
    temporary->path = path;
    temporary->next = pending.temporaries;
    pending.temporaries = (const Temporary *)temporary;
}

void begin_output(const char *path) {
    pending.incomplete_output = path;
}

void end_output(bool is_complete) {
    if (!is_complete && pending.incomplete_output)
        remove_if_regular(pending.incomplete_output);
    pending.incomplete_output = NULL;
}

void set_running_tool(pid_t process) {
    pending.tool = process;
}

void set_running_compilation(const Context *context) {
    pending.compilation = context;
}

void remove_if_regular(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

void clean_up(void) {
    end_output(false);
    for (; pending.temporaries; pending.temporaries = pending.temporaries->next)
        unlink(pending.temporaries->path);
}

// The tool is waited for, or it might write its output after that has been removed.
static void on_interruption(int number) {
    if (pending.tool) {
        kill(pending.tool, SIGKILL);
        waitpid(pending.tool, NULL, 0);
    }
    clean_up();
    raise(number);
}

static void say(const char *text) {
    write_all(STDERR_FILENO, text, strlen(text));
}

static void on_crash(int number) {
    const Context *context = pending.compilation;
    say("hone: internal error: ");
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
    clean_up();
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

void catch_signals(void *spare_stack, size_t size) {
    static const int INTERRUPTIONS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGXCPU};
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    stack_t before;
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = size}, &before);
    if (!(before.ss_flags & SS_DISABLE))
        sigaltstack(&before, NULL);
    signal(SIGCHLD, SIG_DFL); // Were it ignored, a tool's status would be lost.
    for (size_t i = 0; i < COUNT_OF(INTERRUPTIONS); i++)
        catch_signal(INTERRUPTIONS[i], on_interruption);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        catch_signal(CRASHES[i], on_crash);
}
