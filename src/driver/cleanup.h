// Sees to it that a command leaves nothing behind, however it ends: no temporary file, no partial output, no running
// tool, no memory or descriptor of a unit that was being compiled. `context` is always the command's.
#pragma once

#include <sys/types.h>

#include "support/context.h"

typedef struct Leftover Leftover;

enum { MOST_TOOLS = 2 }; // Under -flto, the assembler runs while the linker waits.

// What is under way. A signal handler may read it at any time.
typedef struct Cleanup {
    Leftover *volatile leftovers;
    volatile pid_t tools[MOST_TOOLS]; // The programs that are running; zero for none.
    Context *volatile compilation;    // The unit that is being compiled, or null.
    struct Reports *reports;          // Its reports, while they are open.
    bool ignored_children;            // hone was started with SIGCHLD ignored.
} Cleanup;

// For a temporary file, or for an output that is about to be written.
Leftover *remove_at_end(Context *context, const char *path);
// Keeps such an output if it is complete, and else removes it now.
void end_output(Leftover *output, bool is_complete);

// Ends the tools, and removes the temporary files and incomplete outputs. Safe in a signal handler.
void remove_leftovers(Cleanup *cleanup);
// Spares devices such as /dev/null, and symbolic links such as /dev/stdout.
void remove_if_regular(const char *path);

// A unit's context, which lasts until end_compilation. Without `reports`, its text goes where the command's does.
Context *begin_compilation(Context *context, const struct Target *target, const Options *options,
                           struct Reports *reports);
// Frees the unit that is being compiled, if there is one.
void end_compilation(Cleanup *cleanup);
