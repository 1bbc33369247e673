// Algebra on single instructions. The builder runs it on each that it makes, and `simplify` on each that exists.
#pragma once

#include "ir/builder.h"

// Returns a value to use in place of the instruction, built at the builder's place; or NO_VALUE, after putting the
// instruction in canonical form. Its operands must be resolved.
Value ir_fold(IrBuilder *builder, IrInstr *instr);

// The same, for an instruction that gives a vector or works across lanes.
Value ir_fold_vector(IrBuilder *builder, IrInstr *instr);

void ir_fold_address_slowly(IrFunction *function, IrInstr *access);

// Moves the constant part of a load's or store's address into its offset.
static inline void ir_fold_address(IrFunction *function, IrInstr *access) {
    const IrInstr *address = ir_instr(function, access->arg[0]);
    if (address->op == IR_PTRADD || (ir_is_address(address->op) && address->address.offset))
        ir_fold_address_slowly(function, access);
}

// The opposite truth value.
Value ir_not_truth(IrBuilder *builder, Value truth);

// Whether the terminator tests a constant; if so, gives the successor that it takes. `switches` holds its cases.
bool ir_constant_successor(const IrFunction *function, const IrInstr *terminator, const IrCaseVec *switches,
                           uint32_t *successor);
