// Rewrites a function's IR until the target's selector can take every instruction. Runs at every level, right before
// selection and before any analysis of the graph, since it may add blocks. Leaves no forwards.
#pragma once

#include "ir/builder.h"

// The least size of the guard below a stack.
enum { PROBE_INTERVAL = 4096 };

void legalize_function(IrFunction *function);

// Whether IR_F80 values get registers. If not, each has a home in memory: inline assembly and MMX may need all of the
// x87.
static inline bool allocates_x87_registers(const IrFunction *function) {
    bool may_use_mmx = ir_may_contain(function, IR_MACHINE_EFFECT) ||
                       (function->module->size_type == IR_I32 && function->types_seen & IR_SEEN_VECTOR);
    return function->options.level > 0 && !ir_may_contain(function, IR_ASM) && !may_use_mmx;
}

// The steps of legalize_function.

// Fuses multiplications with additions, as far as -ffp-contract= and the target allow.
void contract_products(IrFunction *function);

// Leaves only the vector types and operations that the target selects.
void legalize_vectors(IrFunction *function);
// Replaces each instruction that `Target.is_legal` refuses, and each long copy or fill.
void expand_illegal_instructions(IrFunction *function);
void legalize_x87_phis(IrFunction *function);
// Adds the stack protector's guard and its checks, if the options ask for them in this function.
void protect_stack(IrFunction *function);
// Makes each alloca that may be large take its space a page at a time.
void probe_allocas(IrFunction *function);
// Lets the outputs of an `asm goto` reach its labels.
void expand_asm_goto_outputs(IrFunction *function);
// Builds what computes an arithmetic instruction or a conversion by way of libgcc.
Value expand_to_library_call(IrBuilder *builder, const IrInstr *instr);
// Compares floats by any condition, given a way to test IR_LT, IR_LE, IR_EQ, IR_GE, IR_GT and IR_ORDERED.
typedef Value FloatTest(IrBuilder *builder, IrCondition condition, const Value *operands);
Value expand_comparison(IrBuilder *builder, IrCondition condition, const Value *operands, FloatTest *test);
// Turns each float into the integer with its bits. No arithmetic on floats is left by then.
void soften_floats(IrFunction *function);
// Turns each integer of that type into a pair of values.
void split_wide_integers(IrFunction *function, IrType wide);
