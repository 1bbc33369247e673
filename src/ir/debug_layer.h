// Adds a layer to the states of a function's instructions (see ir/debug.h): a pass says where each key gets a new
// value, and every instruction that this point dominates learns of it.
#pragma once

#include "ir/debug.h"
#include "ir/ssa.h"

typedef struct {
    DebugValue key, value;
    Block block;
    Value after; // NO_VALUE for the block's start.
    uint32_t next;
} DebugEvent;

// With no events it is empty, and may be finished even without -g.
typedef struct {
    IrFunction *function;
    Arena *arena;
    VEC(DebugEvent) events;
} DebugLayer;

// Events at one place take effect in the order in which they are added. The instructions round them may be deleted
// before the layer is finished.
void debug_bind_at_start(DebugLayer *layer, Block block, DebugValue key, DebugValue value);
void debug_bind_before(DebugLayer *layer, Value instr, DebugValue key, DebugValue value);
// Where the assignments to the variable that `ssa` has in hand meet, binds the key to the phi. If the program needed
// none, the key is unknown from there on.
void debug_bind_at_joins(DebugLayer *layer, Ssa *ssa, DebugValue key);
void debug_finish_layer(DebugLayer *layer, const IrDominators *tree);
