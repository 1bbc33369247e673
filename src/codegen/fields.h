// Patterns for the targets that have instructions to extract and insert bit-fields.
#pragma once

#include "codegen/select.h"

// `width` bits of the source, from bit `from`, now at bit `to`. Below them are zeros.
typedef struct {
    Value source;
    unsigned from, width, to;
    bool is_signed;
} Field;

// Each of these gives a field that starts or ends up at bit 0.

// Whether the root is a field of another value, and more than a plain mask.
bool match_root_field(const Selector *selector, Field *field);
// The value extended to `size` bytes.
Field match_extended_field(const Selector *selector, Value value, bool is_signed, unsigned size);
// If the IR_OR inserts a field into another value, returns that; else NO_VALUE.
Value match_insertion(const Selector *selector, const IrInstr *instr, Field *field);

// To be called before selection.
void expose_patterns(MirFunction *mir);

// The constant count of a shift, if it is less than the width.
static inline bool get_shift_count(const Selector *selector, const IrInstr *instr, unsigned *count) {
    int64_t number = 0;
    bool is_constant = ir_is_shift(instr->op) && ir_get_int(selector->function, instr->arg[1], &number);
    *count = (unsigned)number;
    return is_constant && (uint64_t)number < ir_type_bits(instr->type);
}
