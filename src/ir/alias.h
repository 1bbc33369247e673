// The alias oracle: whether two accesses may touch the same byte, and what an instruction may read or write.
// It tells accesses apart by their offsets from one base, by their objects, by escape, by `restrict` and by type.
#pragma once

#include "ir/dominators.h"

// It stays right while a pass moves, deletes and adds instructions, so long as no address newly escapes.
typedef struct {
    const IrFunction *function;
    Value *origins; // By pointer.
    uint32_t origin_count;
    bool *slot_escapes;
    bool *escapes; // By origin that is no slot.
} AliasOracle;

#define UNKNOWN_SIZE UINT32_MAX

// A pointer's *origin* is what it was derived from by arithmetic, phis and selects; NO_VALUE if it may be one of
// several things; UNTRACKED if it is newer than the oracle and leads to no older pointer.
#define UNTRACKED UINT32_MAX

// Some bytes of memory, from base + offset on.
typedef struct {
    Value base, origin;
    int64_t offset;
    uint32_t size;
    AliasTag tag;
} Place;

// The function must have no forwards.
AliasOracle alias_oracle(const IrFunction *function, const IrOrder *order, Arena *arena);

Place place_at(const AliasOracle *oracle, Value address, int64_t offset, uint64_t size, AliasTag tag);
// What a load reads; or what a store, copy, fill or lifetime mark writes.
Place place_of(const AliasOracle *oracle, const IrInstr *instr);
// All that a load or store may touch as its address moves.
Place place_of_array(const AliasOracle *oracle, const IrInstr *access);
// What a copy reads.
Place place_of_source(const AliasOracle *oracle, const IrInstr *copy);

static inline bool places_share_base(const IrFunction *function, const Place *a, const Place *b) {
    const IrInstr *first = ir_instr(function, a->base);
    const IrInstr *second = ir_instr(function, b->base);
    return a->base == b->base ||
           (ir_is_address(first->op) && first->op == second->op && first->address.base == second->address.base);
}

// Whether all of `inner` is sure to lie in `outer`.
static inline bool place_covers(const IrFunction *function, const Place *outer, const Place *inner) {
    return places_share_base(function, outer, inner) && outer->size != UNKNOWN_SIZE && inner->size != UNKNOWN_SIZE &&
           outer->offset <= inner->offset && inner->offset + inner->size <= outer->offset + outer->size;
}

// Types count here, so this tells whether a load may see a store that came before it.
bool places_may_overlap(const AliasOracle *oracle, const Place *a, const Place *b);
// Whether a store to one may overwrite what was read or written in the other. Types count only in a variable, because
// allocated memory takes the type of each store (C11 6.5p6).
bool places_may_be_reused(const AliasOracle *oracle, const Place *a, const Place *b);
// Whether it lies in a slot that nothing but this function's own accesses can reach.
bool place_is_private(const AliasOracle *oracle, const Place *place);
// Whether it is sure to lie inside a variable, so that a load from it cannot fault.
bool place_is_valid(const AliasOracle *oracle, const Place *place);

// Atomic operations count as touching whatever another thread can reach. A return reads all but slots.
bool may_write_place(const AliasOracle *oracle, const IrInstr *instr, const Place *place);
// For moving an access to the place behind `instr`: see places_may_be_reused.
bool may_overwrite_place(const AliasOracle *oracle, const IrInstr *instr, const Place *place);
bool may_read_place(const AliasOracle *oracle, const IrInstr *instr, const Place *place);

// Neither volatile nor atomic.
static inline bool is_plain_access(const IrInstr *access) {
    return !(access->flags & (IR_VOLATILE | IR_ORDERING_MASK));
}
