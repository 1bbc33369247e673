// All the state of one compilation. There are no globals, so contexts in different threads never meet.
#pragma once

#include <setjmp.h>

#include "support/options.h"

// The kinds of text that a compilation produces beside its result.
typedef enum {
    OUTPUT_MESSAGES, // Diagnostics and reports.
    OUTPUT_IR_DUMP,
    OUTPUT_CFG_DUMP,
    OUTPUT_MACHINE_DUMP,
    OUTPUT_REMARKS,
    OUTPUT_KIND_COUNT
} OutputKind;

typedef void WriteOutput(void *client, OutputKind kind, const char *text, size_t size);

struct Context {
    Heap heap;
    Arena arena;   // Lives as long as the unit.
    Arena scratch; // Used like a stack: whoever takes a mark releases it.
    Options options;
    const struct Target *target;

    struct Names *names;
    struct Sources *sources;
    struct Diagnostics *diagnostics;
    struct Observer *observer; // Null but under --explain.
    struct Timing *timing;     // Null unless options.time_report.

    jmp_buf bail_out; // Where a fatal or internal error ends up.
    // For the message of an internal error. The function's name is null outside functions.
    const char *phase;
    const char *function_name;

    int file_being_read;     // A descriptor to close if the reading is abandoned, or -1.
    struct Cleanup *cleanup; // In a command's context; null in a unit's.

    WriteOutput *write_output;
    void *client;
};

static inline void context_write(Context *context, OutputKind kind, const char *text, size_t size) {
    context->write_output(context->client, kind, text, size);
}

// Makes an empty context in place: it points into itself, so it cannot be moved.
void context_init(Context *context, const Options *options, WriteOutput *write_output, void *client);
void context_free(Context *context);

// Opens the one file that a context reads at a time, or returns -1. It is closed even if memory runs out meanwhile.
int context_open_file(Context *context, const char *path);
// Keeps errno.
void context_close_file(Context *context);
