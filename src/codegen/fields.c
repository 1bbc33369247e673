// Finds bit-field moves. Shifts by constants, masks and extensions all move a run of bits, and fill the rest
// with zeros or with its sign. A chain of them does the same, and is one instruction if the run starts or ends up at
// bit 0:
//
//     and (lshr x, 4), 0xff    =>    ubfx d, x, 4, 8            shl (sext x), 3    =>    sbfiz d, x, 3, 32
#include "codegen/fields.h"

enum { LONGEST_CHAIN = 3 };

static Field whole_value(const Selector *selector, Value value) {
    return (Field){value, 0, ir_type_bits(type_of(selector, value)), 0, false};
}

// These apply an operation to a field in a value of `bits` bits, and say whether the result is still a field.

static bool extend(Field *field, unsigned bits, bool is_signed) {
    if (field->to + field->width == bits)
        field->is_signed = is_signed;
    return is_signed || !field->is_signed;
}

static bool cut_above(Field *field, unsigned end) {
    if (field->to >= end)
        return false;
    field->width = MIN(field->width, end - field->to);
    return true;
}

static bool cut_below(Field *field, unsigned start) {
    unsigned lost = start > field->to ? start - field->to : 0;
    if (lost >= field->width)
        return false;
    field->from += lost;
    field->width -= lost;
    field->to += lost;
    return true;
}

static bool apply_mask(Field *field, uint64_t mask) {
    if (!mask)
        return false;
    unsigned start = (unsigned)__builtin_ctzll(mask);
    unsigned end = floor_log2(mask) + 1;
    if (mask >> start != low_mask(end - start) || (field->is_signed && end > field->to + field->width))
        return false;
    field->is_signed = false;
    return cut_above(field, end) && cut_below(field, start);
}

static bool apply(const Selector *selector, Field *field, const IrInstr *instr) {
    unsigned bits = ir_type_bits(type_of(selector, instr->arg[0]));
    unsigned count;
    int64_t mask;
    if (instr->op == IR_ZEXT || instr->op == IR_SEXT)
        return extend(field, bits, instr->op == IR_SEXT);
    if (instr->op == IR_TRUNC)
        return cut_above(field, ir_type_bits(instr->type));
    if (instr->op == IR_AND)
        return ir_get_int(selector->function, instr->arg[1], &mask) &&
               apply_mask(field, (uint64_t)mask & low_mask(bits));
    if (!get_shift_count(selector, instr, &count))
        return false;
    if (instr->op == IR_SHL) {
        field->to += count;
        return cut_above(field, bits);
    }
    if (!extend(field, bits, instr->op == IR_ASHR) || !cut_below(field, count))
        return false;
    field->to -= count;
    return true;
}

// A 32-bit result must leave the upper half of its register clear.
static bool is_one_move(Field field, unsigned size) {
    return (field.from == 0 || field.to == 0) && !(field.is_signed && size < 8 && field.from + field.width > 32);
}

static Field operand_field(const Selector *selector, Value value, unsigned depth);

// The whole of the value itself, if it is no field of another.
static Field field_of(const Selector *selector, Value value, unsigned depth) {
    const IrInstr *instr = instr_of(selector, value);
    IrOp op = instr->op;
    if (op != IR_AND && !(op >= IR_SHL && op <= IR_ASHR) && !(op >= IR_ZEXT && op <= IR_TRUNC))
        return whole_value(selector, value);
    Field choices[] = {operand_field(selector, instr->arg[0], depth + 1), whole_value(selector, instr->arg[0])};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (apply(selector, &choices[i], instr) && is_one_move(choices[i], ir_type_size(instr->type)))
            return choices[i];
    return whole_value(selector, value);
}

static Field operand_field(const Selector *selector, Value value, unsigned depth) {
    bool is_covered =
        depth < LONGEST_CHAIN && instr_of(selector, value)->block && covers(selector, value, op_of(selector, value));
    return is_covered ? field_of(selector, value, depth) : whole_value(selector, value);
}

bool match_root_field(const Selector *selector, Field *field) {
    const IrInstr *instr = instr_of(selector, selector->root);
    *field = field_of(selector, selector->root, 0);
    return field->source != selector->root && (instr->op != IR_AND || field->source != instr->arg[0]);
}

Field match_extended_field(const Selector *selector, Value value, bool is_signed, unsigned size) {
    Field field = operand_field(selector, value, 1);
    if (extend(&field, ir_type_bits(type_of(selector, value)), is_signed) && is_one_move(field, size))
        return field;
    field = whole_value(selector, value);
    field.is_signed = is_signed;
    return field;
}

Value match_insertion(const Selector *selector, const IrInstr *instr, Field *field) {
    uint64_t all = low_mask(ir_type_bits(instr->type));
    for (unsigned side = 0; side < 2; side++) {
        const IrInstr *kept = instr_of(selector, instr->arg[side]);
        int64_t mask;
        if (!covers(selector, instr->arg[side], IR_AND) || !ir_get_int(selector->function, kept->arg[1], &mask))
            continue;
        *field = operand_field(selector, instr->arg[!side], 0);
        if (!field->is_signed && field->from + field->width <= 8 * register_size(instr->type) &&
            low_mask(field->width) << field->to == (~(uint64_t)mask & all))
            return kept->arg[0];
    }
    return NO_VALUE;
}
