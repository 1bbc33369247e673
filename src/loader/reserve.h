// Thread-local storage for a process that has yet to start.
//
// Code for an executable finds its thread-local variables at a fixed distance from the thread pointer, and the C
// library has little such room to give once a process runs. So a shared object that holds nothing but room is
// preloaded.
#pragma once

#include "loader/loader.h"

// The names that the shared object exports.
#define RESERVED_BLOCK "hone_reserved_block"
#define RESERVED_IMAGE "hone_reserved_image"

// At least what the objects among the inputs need, whichever members of their archives are taken.
ThreadBlock most_thread_storage(Context *context, const Processor *processor, const LoaderInputs *inputs);
// Returns the path to preload, and stores the descriptor that it depends on.
const char *reserve_thread_storage(Context *context, const Processor *processor, ThreadBlock block, int *descriptor);
