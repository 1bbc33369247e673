// Checks range arithmetic against evaluation: for many pairs of 8-bit ranges, on every pair of their members.
#include <stdio.h>

#include "ir/evaluate.h"
#include "ir/range.h"

enum { BITS = 8, ROUNDS = 300 };

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 33;
}

// Short ranges, often at a limit.
static Range random_range(uint64_t *state) {
    static const int starts[] = {0, 1, 5, 110, 120, 128, 240, 250};
    uint64_t first = starts[next_random(state) % COUNT_OF(starts)] + next_random(state) % 3;
    uint64_t last = first + next_random(state) % 20;
    if (next_random(state) % 2)
        return range_unsigned(first, MIN(last, UINT8_MAX), BITS);
    int64_t least = sign_extend(first, BITS);
    return range_signed(least, MIN(least + (int64_t)(last - first), INT8_MAX), BITS);
}

static bool holds(Range range, int64_t number) {
    return number >= range.least && number <= range.greatest && (uint8_t)number >= range.unsigned_least &&
           (uint8_t)number <= range.unsigned_greatest;
}

static bool operation_fits(IrOp op, Range left, Range right, int64_t a, int64_t b) {
    unsigned flags = 0;
    Range range = range_of_operation(op, &flags, left, right, BITS);
    Wide result;
    if ((ir_is_shift(op) && (uint64_t)b >= BITS) ||
        !ir_evaluate(&(IrInstr){.op = op, .type = IR_I8}, IR_I8, wide_from_signed(a), wide_from_signed(b),
                     &(CodeOptions){0}, &result))
        return true;
    if (op == IR_ADD && (((flags & IR_NO_SIGNED_WRAP) && !fits_signed(a + b, BITS)) ||
                         ((flags & IR_NO_UNSIGNED_WRAP) && (uint8_t)a + (uint8_t)b > UINT8_MAX)))
        return false;
    return holds(range, sign_extend(result.low, BITS));
}

static bool members_fit(Range left, Range right, int64_t a, int64_t b) {
    static const IrCondition conditions[] = {IR_EQ, IR_NE, IR_LT, IR_LE, IR_GT, IR_GE, IR_ULT, IR_ULE, IR_UGT, IR_UGE};
    for (IrOp op = IR_ADD; op <= IR_ASHR; op++)
        if (!operation_fits(op, left, right, a, b))
            return false;
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (ir_condition_holds(conditions[i], a, b) &&
            (!holds(range_restrict(left, conditions[i], right, BITS), a) ||
             !(range_outcomes(left, right, conditions[i] & IR_UNSIGNED) & conditions[i])))
            return false;
    return true;
}

int main(void) {
    uint64_t state = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Range left = random_range(&state);
        Range right = random_range(&state);
        for (int a = INT8_MIN; a <= INT8_MAX; a++) {
            for (int b = INT8_MIN; b <= INT8_MAX && holds(left, a); b++) {
                if (holds(right, b) && !members_fit(left, right, a, b)) {
                    printf("round %d is wrong for %d and %d\n", round, a, b);
                    return 1;
                }
            }
        }
    }
    return 0;
}
