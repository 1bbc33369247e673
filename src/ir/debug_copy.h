// Carries debug information along with instructions that are copied from one function to another: into a caller, or
// into a clone. Only what the copies refer to is copied.
#pragma once

#include "ir/debug.h"

typedef struct DebugCopy DebugCopy;

// For inlining at `call`. Null if `to` has no debug information.
DebugCopy *debug_begin_inlining(IrFunction *to, const IrFunction *from, IrLocation call, Arena *arena);
// `to` is new, and gets debug information if `from` has any. Null if not.
DebugCopy *debug_begin_cloning(IrFunction *to, const IrFunction *from, Arena *arena);

// The point for the copy of an instruction with this location. `copy` may be null, as it may below.
DebugPoint debug_copy_point(DebugCopy *copy, IrLocation location);

// What has become of the original's values, slots (one more than the index) and parameters. Zero stands for nothing.
typedef struct {
    const Value *values;
    const uint32_t *slots;
    const Value *arguments;
} DebugCounterparts;

void debug_finish_copy(DebugCopy *copy, DebugCounterparts counterparts);
