// Integers and addresses as linear functions of a loop's counter: base + invariant terms + constant + moving term.
#pragma once

#include "opt/loop_counters.h"

// A value, extended to the width of an address.
typedef struct {
    Value value;
    IrOp extension; // IR_NOP if it is that wide.
} Leaf;

// leaf * factor * scale. The factor is invariant, or absent.
typedef struct {
    Leaf leaf, factor;
    uint64_t scale;
} Term;

enum { MOST_TERMS = 4 };

typedef struct {
    Value base; // An invariant pointer; NO_VALUE if the counter is the pointer.
    Term terms[MOST_TERMS];
    uint32_t term_count;
    uint64_t constant;
    Counter counter;
    Term moving; // Its leaf is the counter's phi.
} Linear;

// Fails unless the address moves with exactly one counter.
bool find_linear_address(const Loop *loop, Value address, Linear *linear);
// The same, also of an integer, and also if a narrow index might wrap: it adds each such extension to `assumed`. The
// result is right while the extension's own linear function stays in the range of the narrow type.
bool assume_linear_address(const Loop *loop, Value address, Linear *linear, IndexVec *assumed);

static inline bool terms_are_alike(const Term *a, const Term *b) {
    return a->leaf.value == b->leaf.value && a->leaf.extension == b->leaf.extension &&
           a->factor.value == b->factor.value && a->factor.extension == b->factor.extension;
}

static inline bool move_alike(const Linear *a, const Linear *b) {
    return terms_are_alike(&a->moving, &b->moving) && a->moving.scale == b->moving.scale;
}

// Whether the two have the same base and invariant terms.
bool have_same_anchor(const Linear *a, const Linear *b);

// The bytes by which the address moves in an iteration; 0 if that is no constant.
static inline int64_t linear_stride(const Linear *linear) {
    return linear->moving.factor.value ? 0 : (int64_t)((uint64_t)linear->counter.stride * linear->moving.scale);
}

Value build_term(IrBuilder *builder, Term term);
// The base plus the invariant terms. There must be a base.
Value build_anchor(IrBuilder *builder, const Linear *linear);
// The moving term in the first iteration, and what it gains in each.
Value build_first_offset(IrBuilder *builder, const Linear *linear);
Value build_linear_step(IrBuilder *builder, const Linear *linear);
// The address, or the integer, in the first iteration.
Value build_first_address(IrBuilder *builder, const Linear *linear);
Value build_first_index(IrBuilder *builder, const Linear *linear);
