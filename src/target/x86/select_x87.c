// Selection of long double arithmetic, and of what else i386 has the x87 do: results, and conversions of 64-bit
// integers. The x87's stack is empty between roots: an expression is evaluated on it as a tree, and a value with
// several users lives in a slot of its own.
#include "support/softfloat.h"
#include "target/x86/arguments.h"
#include "target/x86/select.h"

// The stack has eight places; a comparison or an asm statement may be holding two.
enum { DEEPEST_TREE = 5 };
// In the transfer slot: eight bytes of data, then the control word as it was, and as it is changed.
enum { SAVED_CONTROL = 8, CHANGED_CONTROL = 12, ROUND_TOWARD_ZERO_BITS = 0xc00 };

MirAddress x86_home_of(Selector *selector, Value value) {
    MirAddress incoming;
    if (get_incoming_address(selector, instr_of(selector, value), &incoming))
        return incoming;
    ValueState *state = &selector->values[value];
    if (!state->reg)
        state->reg = 1 + mir_add_slot(selector->mir, 16, 16);
    return slot_address(state->reg - 1, 0);
}

static MirAddress transfer_address(Selector *selector, int32_t offset) {
    if (!x86_selector(selector)->transfer)
        x86_selector(selector)->transfer = 1 + mir_add_slot(selector->mir, 16, word_size(selector));
    return slot_address(x86_selector(selector)->transfer - 1, offset);
}

static void emit_at(Selector *selector, MirInstr instr, MirAddress address) {
    instr.address = address;
    emit(selector, instr);
}

static X86Opcode load_opcode(IrType type) {
    static const uint16_t opcodes[] = {
        [IR_I32] = X86_FILDL, [IR_I64] = X86_FILDQ, [IR_F32] = X86_FLDS, [IR_F64] = X86_FLDL, [IR_F80] = X86_FLDT};
    return opcodes[type];
}

static void push_constant(Selector *selector, const IrInstr *instr) {
    if (instr->op == IR_UNDEF || wide_is_zero(instr->bits))
        emit(selector, make(X86_FLDZ, 0));
    else if (wide_equal(instr->bits,
                        float_from_integer((FloatFormat)(instr->type - IR_F16), wide_from_unsigned(1), false, NULL)))
        emit(selector, make(X86_FLD1, 0));
    else
        emit_at(selector, make(load_opcode(instr->type), 0),
                literal_address(selector, instr->bits, instr->type == IR_F80 ? 16 : ir_type_size(instr->type)));
}

static void push_value(Selector *selector, Value value, unsigned depth);

static void push_operation(Selector *selector, const IrInstr *instr, unsigned depth) {
    static const uint16_t opcodes[] = {X86_FADDP, X86_FSUBP, X86_FMULP, X86_FDIVP, X86_FCHS, X86_FABS, X86_FSQRT};
    push_value(selector, instr->arg[0], depth + 1);
    if (instr->op == IR_SITOF || instr->op == IR_FCONVERT)
        return;
    if (instr->op < IR_FADD || instr->op > IR_FSQRT)
        internal_error(selector->mir->context, "cannot select %s for a long double", ir_ops[instr->op].name);
    if (instr->op <= IR_FDIV)
        push_value(selector, instr->arg[1], depth + 1);
    emit(selector, make(opcodes[instr->op - IR_FADD], 0));
}

// One store of both, since a load cannot take its bytes from two that are still under way.
static void push_halves(Selector *selector, const IrInstr *join) {
    MirInstr load = make(X86_FILDQ, 0);
    if (!x86_set_whole_source(selector, &load, join->arg[0], join->arg[1])) {
        Reg whole = new_reg(selector, CLASS_FLOAT64);
        x86_emit_join(selector, whole, join->arg[0], join->arg[1]);
        load.address = transfer_address(selector, 0);
        emit_at(selector, (MirInstr){.op = X86_MOVSD, .size = 8, .operands[1] = mir_use(whole)}, load.address);
    }
    emit(selector, load);
}

// A value of another type is converted.
static void push_value(Selector *selector, Value value, unsigned depth) {
    const IrInstr *instr = instr_of(selector, value);
    const ValueState *state = &selector->values[value];
    MirInstr load = make(load_opcode(instr->type), 0);
    if (covers_load(selector, value)) {
        x86_set_address(selector, &load, instr->arg[0], instr->offset);
        emit(selector, load);
    } else if (get_incoming_address(selector, instr, &load.address)) {
        emit(selector, load);
    } else if (instr->op == IR_JOIN && instr->type == IR_I64) {
        push_halves(selector, instr);
    } else if (ir_is_float(instr->type) && ir_op_is(instr->op, OP_FLOATS)) {
        push_constant(selector, instr);
    } else if (instr->type != IR_F80) {
        x86_emit_store(selector, (MirInstr){.address = transfer_address(selector, 0)}, value);
        emit_at(selector, load, transfer_address(selector, 0));
    } else if (ir_op_is(instr->op, OP_PURE) && depth < DEEPEST_TREE && state->uses == 1 &&
               state->epoch == selector->values[selector->root].epoch) {
        push_operation(selector, instr, depth);
    } else {
        emit_at(selector, load, x86_home_of(selector, value));
    }
}

void x86_x87_push(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    if (instr->op == IR_CALL && instr->next == selector->root && op_of(selector, selector->root) == IR_RETURN &&
        instr_of(selector, selector->root)->count == 1 &&
        x86_result_place(selector, ir_signature(selector->function, instr->aux), 0).is_on_stack) {
        x86_selector(selector)->left_on_x87 = value;
        return;
    }
    push_value(selector, value, 0);
}

static void load_transferred(Selector *selector, Value value) {
    MirInstr load = x86_load_of(type_of(selector, value));
    load.operands[0] = mir_def(reg_of(selector, value));
    emit_at(selector, load, transfer_address(selector, 0));
}

void x86_x87_pop(Selector *selector, Value value) {
    if (value && value == x86_selector(selector)->left_on_x87)
        return;
    if (!value || !selector->values[value].reg) {
        emit(selector, make(X86_FSTP_ST, 0));
    } else if (type_of(selector, value) == IR_F80) {
        emit_at(selector, make(X86_FSTPT, 0), x86_home_of(selector, value));
    } else {
        emit_at(selector, make(type_of(selector, value) == IR_F32 ? X86_FSTPS : X86_FSTPL, 0),
                transfer_address(selector, 0));
        load_transferred(selector, value);
    }
}

// The x87 converts in the current rounding mode, so that is changed for the moment.
static void pop_truncated(Selector *selector, Value value) {
    MirAddress saved = transfer_address(selector, SAVED_CONTROL);
    MirAddress changed = transfer_address(selector, CHANGED_CONTROL);
    Reg control = new_reg(selector, CLASS_INT32);
    Reg truncating = new_reg(selector, CLASS_INT32);
    emit_at(selector, make(X86_FNSTCW, 0), saved);
    emit_at(selector, make_def(X86_MOVZW, 4, control), saved);
    emit_with_immediate(selector, X86_OR, 4, truncating, control, ROUND_TOWARD_ZERO_BITS);
    emit_at(selector, (MirInstr){.op = X86_MOV, .size = 2, .operands[1] = mir_use(truncating)}, changed);
    emit_at(selector, make(X86_FLDCW, 0), changed);
    bool stays_in_memory = size_of(selector, value) > word_size(selector);
    emit_at(selector, make(type_of(selector, value) == IR_I32 ? X86_FISTPL : X86_FISTPQ, 0),
            stays_in_memory ? x86_home_of(selector, value) : transfer_address(selector, 0));
    emit_at(selector, make(X86_FLDCW, 0), saved);
    if (!stays_in_memory)
        load_transferred(selector, value);
}

void x86_select_x87(Selector *selector, const IrInstr *instr) {
    if (instr->op == IR_FTOSI) {
        x86_x87_push(selector, instr->arg[0]);
        pop_truncated(selector, selector->root);
        return;
    }
    push_operation(selector, instr, 0);
    x86_x87_pop(selector, selector->root);
}
