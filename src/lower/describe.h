// Describes the source's types, scopes and variables for a debugger. Called only under -g, when `describer` is set.
#pragma once

#include "ir/debug.h"
#include "lower/lowering.h"

typedef struct Describer {
    bool has_variables; // Not at -g1.
    DebugEntryIndex unit;
    Map entry_by_type;   // Of the types that have a name or members.
    Map entry_by_shape;  // Of those that only derive from another.
    VEC(Type *) records; // Their members are described at the end, when no more can be completed.

    uint32_t scope;         // The current one.
    bool knows_lengths;     // The variable lengths of the type in hand are held by locals of the current function.
    Value first_unplaced;   // The instructions from here on are in it, but do not say so yet.
    DebugValue *arrivals;   // By parameter: the key that stands for its address, if it has one.
    IndexVec last_children; // By scope.
} Describer;

static inline DebugEntry *entry_at(const Lowering *lowering, DebugEntryIndex index) {
    return debug_entry(lowering->module, index);
}

// ---- describe_types.c ----

DebugEntryIndex add_debug_entry(Lowering *lowering, DebugEntry entry);
DebugEntryIndex describe_type(Lowering *lowering, Type *type);
// Gives a function's or function type's entry what its signature says, the parameters aside.
void describe_signature(Lowering *lowering, DebugEntryIndex entry, const Type *type);
void describe_members(Lowering *lowering);

// ---- describe.c ----

void describe_unit_start(Lowering *lowering);
void describe_unit_end(Lowering *lowering, Preprocessor *preprocessor);
void describe_function_start(Lowering *lowering);
// Follows the instructions that put the parameters in their places.
void describe_parameters(Lowering *lowering);
void describe_function_end(Lowering *lowering);
void describe_block_start(Lowering *lowering, const Stmt *block);
void describe_block_end(Lowering *lowering, const Stmt *block);
// Describes a type that the program mentions, even if no variable has it.
void describe_mentioned_type(Lowering *lowering, Type *type);
// Adds a nameless local to the current scope, which holds the length of the array.
DebugEntryIndex describe_length(Lowering *lowering, const Type *array);
