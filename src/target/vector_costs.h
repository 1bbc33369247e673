// What vector operations cost, following the steps that legalization will take.
#pragma once

#include "target/target.h"

// The target's `vector_size`, or 0 under -mgeneral-regs-only.
unsigned ir_vector_register_size(const IrFunction *function);
// `indices` is room for IR_MOST_LANES, to which the result may point.
VectorOperation ir_describe_vector_operation(const IrFunction *function, const IrInstr *instr, uint8_t *indices);
// The target's `vector_cost`, or 0 if a type is wider than its registers.
unsigned ir_native_vector_cost(const IrFunction *function, const VectorOperation *operation);
// About how many instructions the operation takes once it is legalized. Never 0.
unsigned ir_vector_cost(const IrFunction *function, VectorOperation operation);
