// Sees to it that a command leaves nothing behind, however it ends: no temporary file, no partial output, no memory or
// descriptor of a unit that was being compiled. `context` is always the command's.
#pragma once

#include <sys/types.h>

#include "support/context.h"

typedef struct Temporary Temporary;

// What is under way. A signal handler may read it at any time.
typedef struct Cleanup {
    const Temporary *volatile temporaries;
    const char *volatile incomplete_output;
    volatile pid_t tool;           // The program that is running, or zero.
    Context *volatile compilation; // The unit that is being compiled, or null.
    struct Reports *reports;       // Its reports, while they are open.
    bool ignored_children;         // hone was started with SIGCHLD ignored.
} Cleanup;

void remove_at_end(Context *context, const char *path);
// Between these two, the file is incomplete. It is removed unless it ends complete.
void begin_output(Context *context, const char *path);
void end_output(Context *context, bool is_complete);

// Removes the temporary files and an incomplete output. Safe in a signal handler.
void remove_leftovers(Cleanup *cleanup);
// Frees the unit that is being compiled, if there is one.
void end_compilation(Cleanup *cleanup);
// Spares devices such as /dev/null, and symbolic links such as /dev/stdout.
void remove_if_regular(const char *path);
