// Where a function's variables are, under -g.
//
// No instruction exists for a debugger's sake, and none has a use for it. Instead each instruction's location names a
// *state*: what all variables hold, in the source program, at the point that the instruction comes from. So a pass
// may delete, move or make instructions and blocks as it likes: what it keeps still tells the truth, and a value that
// no longer reaches an instruction is found to be missing when registers have been allocated.
//
// A state speaks of *debug values*. One is defined by an instruction until that is deleted; then it becomes the
// instruction's replacement, or the arithmetic that it did, or unknown. The editing functions see to that. A pass has a
// duty only if it makes a kept value mean something else: then it calls debug_forget. One that borrows a location for
// another place passes it through debug_out_of_order.
#pragma once

#include "ir/function.h"

typedef uint32_t DebugValue; // Zero is unknown.

// Beside these, a debug value's operation may be:
//
//     IR_NOP                  unknown
//     IR_FORWARD              the same as arg[0]
//     IR_CONST, IR_GLOBAL     as in an instruction
//     IR_SLOT                 the address of slot `address.base`
//     IR_PARAM                what parameter `aux` was on entry
//     IR_LOAD                 what is at the address arg[0] now; only for the hidden locals of lowering
//     integer arithmetic      as in an instruction, with the condition in `aux`
enum {
    DEBUG_DEFINED = IR_OP_COUNT, // By the instruction that has it in `defined`.
    DEBUG_VARYING,               // What the state binds it to, or else arg[0].
    DEBUG_EITHER,                // arg[0] if that can be computed, and else arg[1].
    DEBUG_PAIR,                  // The low half arg[0] and the high half arg[1].
    DEBUG_PART, // The address of a slot that was promoted. arg[0] was `aux` bytes at `offset`; arg[1] has the rest.
};

typedef struct {
    uint8_t op;
    IrType type;
    uint32_t aux;
    union {
        struct {
            DebugValue arg[2];
            int64_t offset;
        };
        Wide bits;
        struct {
            int64_t offset;
            uint32_t base;
        } address;
    };
} DebugRecord;

// A block or an inlined call. Scope 0 is the function itself.
typedef struct {
    DebugEntryIndex entry;
    uint32_t parent;
    Location call; // Of an inlined function.
} DebugScope;

typedef struct {
    DebugEntryIndex entry;
    uint32_t scope;
    DebugValue value;
    uint32_t is_in_memory; // `value` is its address.
} DebugVariable;

// The bindings that one pass makes form a tree, a *layer*, whose root binds nothing. A binding holds, with those on the
// way to the root that it does not override, from some point on. No two layers bind the same key.
typedef struct {
    DebugValue key, value;
    uint32_t previous;
} DebugBinding;

// A binding from each of some layers. State 0 is empty.
typedef struct {
    uint32_t binding, rest;
} DebugState;

// Index 0 of `values`, `bindings` and `states` is unused. A scope, binding or state comes after those that it names.
typedef struct IrDebug {
    VEC(DebugScope) scopes;
    VEC(DebugVariable) variables;
    VEC(DebugRecord) values;
    VEC(DebugBinding) bindings;
    VEC(DebugState) states;
    IndexVec defined; // By Value, as far as there are any: a DebugValue, or DEBUG_WAS_REMOVED and an IrOp.
    IndexVec slots;   // By slot, likewise: the debug value that is its address.
    // The one whose parameters the IR_PARAM records count. If it is not the function's, they are void.
    uint32_t signature;
    uint64_t unpassed; // A bit for each parameter that some caller leaves undefined. The last stands for the rest too.
    uint32_t layer_count; // Of those that passes have finished.
    bool is_final;        // The optimizer is done: what the back end removes, it replaces.
    Arena arena;
} IrDebug;

#define DEBUG_WAS_REMOVED ((uint32_t)1 << 31)

// Gives the function empty tables, and scope 0.
void debug_describe_function(IrFunction *function, DebugEntryIndex entry);

static inline DebugEntry *debug_entry(const IrModule *module, DebugEntryIndex index) {
    return &module->debug_entries.items[index];
}

static inline DebugRecord *debug_record(const IrDebug *debug, DebugValue value) {
    return &debug->values.items[value];
}

// How many of `arg` a record uses.
unsigned debug_operand_count(unsigned op);
DebugValue debug_add_value(IrDebug *debug, DebugRecord record);
// The debug value that the instruction defines, or zero if nothing has asked for one.
DebugValue debug_tracked(const IrDebug *debug, Value value);
DebugValue debug_track(IrFunction *function, Value value);
DebugValue debug_track_slot(IrFunction *function, uint32_t slot);
// Makes `tracked`, which nothing defines any more, stand for the value.
void debug_define(IrFunction *function, DebugValue tracked, Value value);
// Turns what the instruction defines into a key for a layer to bind, and returns it; or zero if nothing refers to it.
DebugValue debug_make_varying(IrFunction *function, Value value);
// What the instruction computes from its operands, or an IR_NOP if a debugger could not compute it.
DebugRecord debug_computation(IrFunction *function, Value value);

// The rest of this file may be called without -g too, unless it takes an IrDebug.

// The location for a new instruction that does the work of one with this location, but earlier or later.
IrLocation debug_out_of_order(const IrFunction *function, IrLocation location);
// The value is about to mean something else.
void debug_forget(IrFunction *function, Value value);
// The slot will not always hold what the source has put there.
void debug_forget_slot(IrFunction *function, uint32_t slot);
// The body no longer runs with just the parameters that the function was called with.
void debug_forget_entry_values(IrFunction *function);
// The value, which is about to go, is henceforth in two halves.
void debug_split(IrFunction *function, Value value, Value low, Value high);

// For ir/function.c and ir/compact.c, with -g only. All but the last come before the change.
void debug_note_removal(IrFunction *function, Value value);
void debug_note_replacement(IrFunction *function, Value value, Value replacement);
void debug_note_lost_write(IrFunction *function, Value value);
void debug_note_renaming(IrFunction *function, const Value *renamed);

static inline DebugPoint debug_point(const IrModule *module, IrLocation location) {
    return location & IR_INLINED_LOCATION ? module->inlined_locations.items[location & ~IR_INLINED_LOCATION].point
                                          : (DebugPoint){0};
}

// The same line, at another point.
IrLocation debug_location_at(IrModule *module, IrLocation location, DebugPoint point);
uint32_t debug_add_state(IrDebug *debug, uint32_t binding, uint32_t rest);
