// What `hone --run` leaves for hone-run, in a file in memory. Both come from one build, so it is plain bytes.
#pragma once

#include "loader/loader.h"
#include "support/buffer.h"

#define HANDOVER_VARIABLE "HONE_RUN_HANDOVER" // Holds the file's descriptor.
#define PRELOAD_VARIABLE "LD_PRELOAD"

typedef struct {
    LoaderSettings settings;
    int reserve_descriptor; // Of the preloaded room for thread-local variables, or -1.
    int32_t preload_length; // Of PRELOAD_VARIABLE before hone added to it; -1 if it was not set.
    LoaderInputs inputs;
} Handover;

void write_handover(Buffer *out, const Handover *handover);
// The inputs point into `bytes`, which are aligned to 8.
Handover read_handover(Arena *arena, const char *bytes);
