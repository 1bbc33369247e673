// Selection of long double arithmetic, and of what else i386 has the x87 do: results, and conversions of 64-bit
// integers. An expression is evaluated on the x87's stack as a tree. A value with several users lives in one of the
// registers of x87_registers.c or, where those cannot be had, in a slot of its own.
#include "codegen/legalize.h"
#include "support/softfloat.h"
#include "target/x86/arguments.h"
#include "target/x86/select.h"

// Of the stack's eight places, a tree may take this many. Five may be registers, and moving one takes another.
enum { TALLEST_TREE = 2, DEEPEST_TREE = 16 };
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

// Ten bytes load slowly, so a narrower format is used if it holds the number.
static void push_literal(Selector *selector, IrType type, Wide bits) {
    FloatStatus status = 0;
    Wide narrow = type == IR_F80 ? float_convert(FLOAT_DOUBLE, FLOAT_X87, bits, &status) : bits;
    if (type == IR_F80 && !status && float_classify(FLOAT_DOUBLE, narrow) == FLOAT_NORMAL)
        push_literal(selector, IR_F64, narrow);
    else
        emit_at(selector, make(load_opcode(type), 0),
                literal_address(selector, bits, type == IR_F80 ? 16 : ir_type_size(type)));
}

static void push_constant(Selector *selector, const IrInstr *instr) {
    if (instr->op == IR_UNDEF || wide_is_zero(instr->bits))
        emit(selector, make(X86_FLDZ, 0));
    else if (wide_equal(instr->bits,
                        float_from_integer((FloatFormat)(instr->type - IR_F16), wide_from_unsigned(1), false, NULL)))
        emit(selector, make(X86_FLD1, 0));
    else
        push_literal(selector, instr->type, instr->bits);
}

// A place in the tree: how many values lie on the stack below it, and how many operations it is nested in.
typedef struct {
    unsigned height, depth;
} Level;

static void push_value(Selector *selector, Value value, Level level);

static bool is_part_of_tree(const Selector *selector, Value value, Level level) {
    const IrInstr *instr = instr_of(selector, value);
    const ValueState *state = &selector->values[value];
    unsigned height = level.height + (ir_is_conversion(instr->op) ? 1 : 2);
    return ir_op_is(instr->op, OP_PURE) && height <= TALLEST_TREE && level.depth < DEEPEST_TREE && state->uses == 1 &&
           state->epoch == selector->values[selector->root].epoch;
}

static bool is_in_register(Selector *selector, Value value, Level level) {
    return allocates_x87_registers(selector->function) && type_of(selector, value) == IR_F80 &&
           op_of(selector, value) > IR_PARAM && !covers_load(selector, value) &&
           !is_part_of_tree(selector, value, level);
}

// Which operand to push first: a tree needs the room, and a register need not be pushed at all.
static unsigned urgency(Selector *selector, Value value, Level level) {
    return is_part_of_tree(selector, value, level) ? 2 : !is_in_register(selector, value, level);
}

static void emit_on_register(Selector *selector, X86Opcode op, Value value) {
    emit(selector, (MirInstr){.op = op, .operands[1] = mir_use(reg_of(selector, value))});
}

static void push_operation(Selector *selector, const IrInstr *instr, Level level) {
    // By operation, and then by whether the second operand is pushed first.
    static const uint16_t on_stack[][2] = {{X86_FADDP, X86_FADDP},
                                           {X86_FSUBP, X86_FSUBP_REVERSED},
                                           {X86_FMULP, X86_FMULP},
                                           {X86_FDIVP, X86_FDIVP_REVERSED},
                                           {X86_FCHS},
                                           {X86_FABS},
                                           {X86_FSQRT}};
    static const uint16_t by_register[][2] = {{X86_FADD_ST, X86_FADD_ST},
                                              {X86_FSUB_ST, X86_FSUBR_ST},
                                              {X86_FMUL_ST, X86_FMUL_ST},
                                              {X86_FDIV_ST, X86_FDIVR_ST}};
    Level first = {level.height, level.depth + 1};
    Level second = {level.height + 1, level.depth + 1};
    if (instr->op == IR_SITOF || instr->op == IR_FCONVERT) {
        push_value(selector, instr->arg[0], first);
        return;
    }
    if (instr->op < IR_FADD || instr->op > IR_FSQRT)
        internal_error(selector->mir->context, "cannot select %s for a long double", ir_ops[instr->op].name);
    bool is_binary = instr->op <= IR_FDIV;
    bool is_reversed = is_binary && urgency(selector, instr->arg[1], first) > urgency(selector, instr->arg[0], first);
    Value other = instr->arg[!is_reversed];
    push_value(selector, instr->arg[is_reversed], first);
    if (is_binary && is_in_register(selector, other, second)) {
        emit_on_register(selector, by_register[instr->op - IR_FADD][is_reversed], other);
        return;
    }
    if (is_binary)
        push_value(selector, other, second);
    emit(selector, make(on_stack[instr->op - IR_FADD][is_reversed], 0));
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
static void push_value(Selector *selector, Value value, Level level) {
    const IrInstr *instr = instr_of(selector, value);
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
    } else if (is_part_of_tree(selector, value, level)) {
        push_operation(selector, instr, level);
    } else if (allocates_x87_registers(selector->function)) {
        emit_on_register(selector, X86_FLD_ST, value);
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
    // Of two results, one may be on the stack already.
    bool may_be_second = op_of(selector, selector->root) == IR_RETURN && instr_of(selector, selector->root)->count > 1;
    push_value(selector, value, (Level){may_be_second, 0});
}

void x86_x87_compare(Selector *selector, X86Opcode op, Value a, Value b) {
    if (is_in_register(selector, b, (Level){0, 0})) {
        push_value(selector, a, (Level){0, 0});
        emit_on_register(selector, op, b);
        return;
    }
    bool is_reversed = is_part_of_tree(selector, a, (Level){0, 0});
    push_value(selector, is_reversed ? a : b, (Level){0, 0});
    push_value(selector, is_reversed ? b : a, (Level){1, 0});
    if (is_reversed)
        emit(selector, make(X86_FXCH, 0))->immediate = 1;
    emit(selector, make(op, 0))->immediate = 1;
    x86_x87_pop(selector, NO_VALUE);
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
    } else if (type_of(selector, value) == IR_F80 && allocates_x87_registers(selector->function)) {
        emit(selector, make_def(X86_FSTP_ST, 0, reg_of(selector, value)));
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
    push_operation(selector, instr, (Level){0, 0});
    x86_x87_pop(selector, selector->root);
}
