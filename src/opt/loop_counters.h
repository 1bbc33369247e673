// Induction variables: the counters of a loop, the tests that end it, and how often it repeats.
#pragma once

#include "opt/loop_form.h"

// A phi of the header that gains the same step in every iteration: next = phi + step. It may be a pointer.
typedef struct {
    Value phi, next, start, step;
    int64_t stride; // The step if it is a constant, else 0.
} Counter;

bool find_counter(const Loop *loop, Value phi, Counter *counter);
bool stays_nonnegative(const IrFunction *function, const Counter *counter);

static inline bool is_extension(IrOp op) {
    return op == IR_SEXT || op == IR_ZEXT;
}

// A zero extension of what cannot be negative counts as a sign extension, which distributes over C's signed sums.
static inline IrOp extension_of(const IrInstr *extension) {
    return extension->flags & IR_NONNEGATIVE ? IR_SEXT : extension->op;
}

// A branch that every iteration reaches, and that stays in the loop while `extension(phi + offset) condition bound`.
typedef struct {
    Block block;
    uint32_t leaving; // The successor that leaves.
    Counter counter;  // It has a stride.
    int64_t offset;
    IrOp extension; // IR_SEXT, IR_ZEXT, or IR_NOP for none.
    IrCondition condition;
    Value tested, bound;
    bool may_wrap; // See assume_counted_exit.
} CountedExit;

// Whether extending the counter gives a counter of the wider type, as it does not wrap: the phi alone, or `next` too.
typedef enum { MAY_WRAP, PHI_IS_EXACT, NEXT_IS_EXACT } Exactness;
Exactness counter_exactness(const Loop *loop, const Counter *counter, IrOp extension);

// Finds a test for which the functions below can say how many times it stays in the loop before it first leaves.
// Another exit may be taken sooner.
bool find_counted_exit(const Loop *loop, CountedExit *exit);
// The same, also if the counter might wrap before it passes the bound. Then the count is right only if the truth value
// from build_wrap_test holds.
bool assume_counted_exit(const Loop *loop, CountedExit *exit);
Value build_wrap_test(IrBuilder *builder, const CountedExit *exit);
// Fails unless the number is a constant of at most `limit`.
bool constant_repeats(const Loop *loop, const CountedExit *exit, uint32_t limit, uint32_t *repeats);
// An unsigned integer as wide as the tested value, built in the preheader.
Value build_repeats(const Loop *loop, const CountedExit *exit);
// One more than that, in any integer type.
Value build_trips(const Loop *loop, const CountedExit *exit, IrType type);
// Whether counting takes no division and no comparison.
bool is_cheap_to_count(const Loop *loop, const CountedExit *exit);
// The counter's phi after that many iterations, built by the builder, or in the preheader.
Value build_counter_at(IrBuilder *builder, const Counter *counter, Value iterations);
Value build_counter_after(const Loop *loop, const Counter *counter, Value iterations);

// Whether a - b is a constant, at the width of their type.
bool constant_difference(IrFunction *function, Value a, Value b, int64_t *difference);
// Makes a counter. Its increment, with these flags, goes before `before`, which every iteration must reach.
Counter add_counter_to_loop(const Loop *loop, Value start, Value step, unsigned flags, Value before);
// Where it means the same, makes the branch leave when the counter equals the bound. Such a loop stays cheap to count
// if it is later entered part of the way through.
void end_on_equality(const Loop *loop, const CountedExit *exit);
// Makes the branch stay in the loop while `a condition b`.
void replace_exit_test(const Loop *loop, const CountedExit *exit, IrCondition condition, Value a, Value b);
