#include "ir/ops.h"

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define X(name, text, operands, properties) {text, operands, properties},
    IR_OPS(X)
#undef X
};
