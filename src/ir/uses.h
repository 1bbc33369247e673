// Who uses each value, as it was when the table was made. The function must have no forwards.
#pragma once

#include "ir/function.h"

// By value, how many operands name it.
uint32_t *ir_count_uses(const IrFunction *function, Arena *arena);

// An instruction stands in a value's list once for each operand that names it.
typedef struct {
    uint32_t *start; // By value, with one more at the end.
    Value *users;
} IrUses;

IrUses ir_uses(const IrFunction *function, Arena *arena);

static inline uint32_t ir_use_count(const IrUses *uses, Value value) {
    return uses->start[value + 1] - uses->start[value];
}

#define IR_EACH_USER(user, uses, value) \
    for (const Value *user = (uses)->users + (uses)->start[value]; user < (uses)->users + (uses)->start[(value) + 1]; \
         user++)
