// Parallel moves: all read their sources before any writes its target.
#pragma once

#include "codegen/regalloc/place.h"

typedef struct {
    Place to, from;
    Reg constant; // If set, it is the source, and `from` is not used.
    uint8_t to_size, from_size;
    RegSet bank; // The registers that can carry the value.
} Move;

typedef struct {
    uint32_t readers;
    uint32_t writer; // 1 + the index of a move.
} PlaceState;

typedef struct {
    MirFunction *function;
    bool makes_claims;
    VEC(Move) moves;
    VEC(PlaceState) places;        // All zero between calls.
    Place cycle_slot, rescue_slot; // 0 until needed.
} MoveWriter;

// Emits one move, at least one end of which is a register.
void emit_simple_move(MoveWriter *writer, Move move);
// Emits the writer's moves, and empties the list. It may change the `spare` registers, and restores any others.
void emit_parallel_moves(MoveWriter *writer, RegSet spare);
