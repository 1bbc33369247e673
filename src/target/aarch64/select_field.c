// Selection of bit-field moves, which codegen/fields.c finds.
#include "target/aarch64/select.h"

static MirInstr field_move(A64Opcode op, Field field, unsigned size) {
    MirInstr move = make(op, field.from + field.width > 32 ? 8 : size);
    move.scale = (uint8_t)((field.from - field.to) & (8u * move.size - 1));
    move.immediate = field.from + field.width - 1;
    return move;
}

static void emit_field(Selector *selector, Reg result, Field field, unsigned size) {
    if (!field.is_signed && field.to + field.width <= 32)
        size = 4;
    MirInstr move = field_move(field.is_signed ? A64_SBFM : A64_UBFM, field, size);
    if (field.width == 8u * move.size) // Never removed, as a copy might be.
        move = make(A64_MOV, move.size);
    move.operands[0] = mir_def(result);
    move.operands[1] = use_of(selector, field.source);
    emit(selector, move);
}

bool a64_select_field(Selector *selector, Reg result) {
    Field field;
    if (!match_root_field(selector, &field))
        return false;
    emit_field(selector, result, field, register_size(type_of(selector, selector->root)));
    return true;
}

void a64_emit_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size) {
    const IrInstr *instr = instr_of(selector, value);
    if (a64_select_lane_extension(selector, result, value, is_signed, size))
        return;
    if (is_signed && covers_load(selector, value)) {
        MirInstr load = make_def(size == 8 ? A64_LDRS64 : A64_LDRS32, ir_type_size(instr->type), result);
        a64_set_address(selector, &load, instr->arg[0], instr->offset);
        emit(selector, load);
        return;
    }
    emit_field(selector, result, match_extended_field(selector, value, is_signed, size), size);
}

bool a64_select_insertion(Selector *selector, const IrInstr *instr, Reg result) {
    Field field;
    Value kept = match_insertion(selector, instr, &field);
    if (!kept)
        return false;
    MirInstr insert = field_move(A64_BFM, field, register_size(instr->type));
    insert.operands[0] = mir_tied_def(result);
    insert.operands[1] = use_of(selector, kept);
    insert.operands[2] = use_of(selector, field.source);
    emit(selector, insert);
    return true;
}
