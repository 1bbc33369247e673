// What each pure operation means: its result on constants.
#pragma once

#include "ir/function.h"
#include "support/softfloat.h"

// `a` and `b` are the operands' bits as in an IR_CONST, and `operand_type` is the type of `a`. Only the low bits of
// the result count. Fails if the result is undefined, or if under these options it must be computed at run time.
bool ir_evaluate(const IrInstr *instr, IrType operand_type, Wide a, Wide b, const CodeOptions *options, Wide *result);

// For numbers sign-extended from any one width, which keeps their unsigned order too.
static inline bool ir_condition_holds(IrCondition condition, int64_t a, int64_t b) {
    bool is_less = condition & IR_UNSIGNED ? (uint64_t)a < (uint64_t)b : a < b;
    return condition & (a == b ? IR_EQ : is_less ? IR_LT : IR_GT);
}

static inline FloatFormat ir_float_format(IrType type) {
    return (FloatFormat)(FLOAT_HALF + (type - IR_F16));
}
