// Sees to it that hone leaves nothing behind, however it ends: no temporary file, no partial output, no running tool.
// A crash is reported as an internal error.
#pragma once

#include <sys/types.h>

#include "support/context.h"

// Call on the thread that does the work. `spare_stack` serves the handler when the stack has overflowed.
void catch_signals(void *spare_stack, size_t size);

void remove_at_end(Arena *arena, const char *path);
// Between these two, the file is incomplete. It is removed unless it ends complete.
void begin_output(const char *path);
void end_output(bool is_complete);
// Zero when no tool runs.
void set_running_tool(pid_t process);
// The compilation whose phase a crash is charged to, or null.
void set_running_compilation(const Context *context);

// Removes the temporary files, and an incomplete output.
void clean_up(void);
// Spares devices such as /dev/null, and symbolic links such as /dev/stdout.
void remove_if_regular(const char *path);
