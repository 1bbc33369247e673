// Each block's instructions that touch memory, in an array, with their places worked out. Searches for an earlier or
// later access run over these, and skip all arithmetic.
#pragma once

#include "ir/alias.h"
#include "opt/optimizer.h"
#include "support/bitset.h"

typedef struct {
    Value instr;
    uint8_t op;    // As it was at first: a load that has been replaced still says what the place holds.
    IrType type;   // Loaded or stored.
    bool is_plain; // A load, store, copy, fill or lifetime mark, neither volatile nor atomic.
    Place place;   // Of a plain one: see place_of.
} MemoryEvent;

typedef struct {
    IrFunction *function;
    AliasOracle oracle;
    MemoryEvent *events;
    uint32_t *start, *end; // By block.
    Bitset noted;          // A filter: see note_place.
} MemoryEvents;

MemoryEvents find_memory_events(Optimizer *optimizer);

// The event's place, worked out again if its base has been replaced.
static inline const Place *event_place(const MemoryEvents *memory, MemoryEvent *event) {
    Place *place = &event->place;
    if (UNLIKELY(ir_op(memory->function, place->base) == IR_FORWARD))
        *place = place_at(&memory->oracle, place->base, place->offset, place->size, place->tag);
    return place;
}

// Most places are touched once, and no search for another access to them can succeed. This filter tells which: it may
// say that a place is noted when it is not.
void note_place(MemoryEvents *memory, const Place *place);
bool is_place_noted(const MemoryEvents *memory, const Place *place);
