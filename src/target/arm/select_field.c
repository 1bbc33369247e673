// Selection of extensions and of bit-field moves, which codegen/fields.c finds.
#include "target/arm/select.h"

static void emit_shift(Selector *selector, Reg result, Reg source, unsigned shift) {
    emit_unary(selector, ARM_MOV, 4, result, source)->scale = (uint8_t)shift;
}

static ArmOpcode extension_of(unsigned bits, bool is_signed) {
    return (is_signed ? ARM_SXTB : ARM_UXTB) + (bits == 16);
}

// Of a field that ends up at bit 0.
static void emit_extraction(Selector *selector, Reg result, Field field) {
    Reg source = reg_of(selector, field.source);
    bool has_zeros_above = field.from + field.width == 8 * size_of(selector, field.source) && !field.is_signed &&
                           is_zero_extended(selector, field.source);
    if (field.from + field.width == 32 || has_zeros_above) {
        if (field.from)
            emit_shift(selector, result, source, (field.is_signed ? ARM_BY_ASR : ARM_BY_LSR) + field.from);
        else
            emit_copy(selector, result, source);
    } else if (field.from == 0 && (field.width == 8 || field.width == 16)) {
        emit_unary(selector, extension_of(field.width, field.is_signed), 4, result, source);
    } else {
        MirInstr *extract = emit_unary(selector, field.is_signed ? ARM_SBFX : ARM_UBFX, 4, result, source);
        extract->scale = (uint8_t)field.from;
        extract->immediate = field.width;
    }
}

// What lands above the root's own type does not matter.
void arm_emit_field(Selector *selector, Reg result, Field field) {
    if (field.to == 0) {
        emit_extraction(selector, result, field);
    } else if (field.to + field.width == 32) {
        emit_shift(selector, result, reg_of(selector, field.source), ARM_BY_LSL + field.to);
    } else {
        Reg low = new_word(selector);
        emit_extraction(selector, low, field);
        emit_shift(selector, result, low, ARM_BY_LSL + field.to);
    }
}

static void emit_insertion(Selector *selector, Reg result, Value kept, MirOperand source, Field field) {
    MirInstr insert = make_tied(source.role ? ARM_BFI : ARM_BFC, 4, result, reg_of(selector, kept));
    insert.operands[2] = source;
    insert.scale = (uint8_t)field.to;
    insert.immediate = field.width;
    emit(selector, insert);
}

static bool select_insertion(Selector *selector, const IrInstr *instr, Reg result) {
    Field field;
    Value kept = match_insertion(selector, instr, &field);
    if (!kept || op_of(selector, field.source) == IR_CONST)
        return false;
    Reg source = reg_of(selector, field.source);
    if (field.from) {
        Reg low = new_word(selector);
        emit_shift(selector, low, source, ARM_BY_LSR + field.from);
        source = low;
    }
    emit_insertion(selector, result, kept, mir_use(source), field);
    return true;
}

// A mask that no immediate holds may still keep the low bits, or clear one run.
static bool select_mask(Selector *selector, Value value, uint32_t mask, Reg result) {
    MirInstr plain = make(ARM_AND, 4);
    if (mask != UINT8_MAX && arm_set_immediate(selector, &plain, mask))
        return false;
    unsigned start = (unsigned)__builtin_ctz(~mask);
    unsigned end = floor_log2(~mask) + 1;
    if (~mask >> start != low_mask(end - start))
        return false;
    if (end == 32)
        emit_extraction(selector, result, (Field){value, .width = start});
    else
        emit_insertion(selector, result, value, (MirOperand){0}, (Field){.to = start, .width = end - start});
    return true;
}

bool arm_select_field_logic(Selector *selector, const IrInstr *instr, Reg result) {
    Field field;
    int64_t mask;
    if (instr->op != IR_AND)
        return instr->op == IR_OR && select_insertion(selector, instr, result);
    if (match_root_field(selector, &field) && field.to == 0) {
        emit_extraction(selector, result, field);
        return true;
    }
    return get_immediate(selector, instr->arg[1], &mask) &&
           select_mask(selector, instr->arg[0], (uint32_t)mask, result);
}

// Whoever passes or returns a narrow integer has extended it.
static bool arrives_extended(const Selector *selector, Value value, bool is_signed) {
    const IrFunction *function = selector->function;
    const IrInstr *instr = instr_of(selector, value);
    unsigned wanted = is_signed ? IR_SIGN_EXTEND : IR_ZERO_EXTEND;
    if (instr->op == IR_CALL)
        return ir_signature(function, instr->aux)->results[0].flags & wanted;
    return instr->op == IR_PARAM && !selector->parameters.places[instr->aux].is_on_stack &&
           own_signature(selector)->params[instr->aux].flags & wanted;
}

void arm_emit_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size) {
    const IrInstr *instr = instr_of(selector, value);
    if (is_signed && covers_load(selector, value)) {
        MirInstr load = make_def(instr->type == IR_I8 ? ARM_LDRSB : ARM_LDRSH, ir_type_size(instr->type), result);
        arm_set_address(selector, &load, instr->arg[0], instr->offset);
        arm_emit_access(selector, load);
    } else if (arrives_extended(selector, value, is_signed)) {
        emit_copy(selector, result, reg_of(selector, value));
    } else {
        arm_emit_field(selector, result, match_extended_field(selector, value, is_signed, size));
    }
}
