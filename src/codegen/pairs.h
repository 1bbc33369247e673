// Arithmetic on integers that are held as two halves. legalize_wide.c applies it to a whole function.
#pragma once

#include "ir/builder.h"

typedef struct {
    Value low, high;
} Pair;

// Whether the target takes one of the operations that only legalization makes, on values of that type.
bool target_has_operation(const IrFunction *function, IrOp op, IrType type);
// Adds an instruction that no fold rule is to see.
Value insert_unfolded(IrBuilder *builder, IrInstr instr);

Pair pair_extend(IrBuilder *builder, Value low, bool is_signed);
Pair pair_select(IrBuilder *builder, Value condition, Pair if_true, Pair if_false);
// The operations are those of the IR. Division is not among them.
Pair pair_unary(IrBuilder *builder, IrOp op, Pair a);
Pair pair_binary(IrBuilder *builder, IrOp op, Pair a, Pair b);
Pair pair_shift(IrBuilder *builder, IrOp op, Pair a, Value count);
Value pair_compare(IrBuilder *builder, IrCondition condition, Pair a, Pair b);
Value pair_overflows(IrBuilder *builder, IrOp op, Pair a, Pair b);
