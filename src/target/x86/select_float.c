// Selection of floating-point arithmetic in SSE registers, and of all floating-point comparisons.
#include "target/x86/select.h"

// In the table, the instruction for double directly follows the one for float.
static X86Opcode scalar_opcode(X86Opcode for_float, IrType type) {
    return for_float + (type == IR_F64);
}

// Unordered operands set ZF, PF and CF, so "above" excludes them and "below" includes them. The other conditions are
// had by exchanging the operands.
static bool needs_swap(IrCondition condition) {
    return (condition & (IR_NE | IR_UNORDERED)) == IR_LT ||
           (condition & (IR_NE | IR_UNORDERED)) == (IR_GT | IR_UNORDERED);
}

static unsigned flags_condition(IrCondition condition, bool is_finite) {
    static const uint8_t ordered[] = {
        X86_O, [IR_EQ] = X86_ORDERED_E, [IR_GT] = X86_A, [IR_NE] = X86_NE, [IR_GE] = X86_AE, [IR_ORDERED] = X86_NP};
    if (condition & IR_UNORDERED)
        return flags_condition(ir_invert_condition(IR_FCMP, condition), is_finite) ^ 1;
    return is_finite && condition == IR_EQ ? X86_E : ordered[condition];
}

unsigned x86_emit_float_comparison(Selector *selector, Value comparison) {
    const IrInstr *instr = instr_of(selector, comparison);
    bool swaps = needs_swap(instr->aux);
    Value a = instr->arg[swaps];
    Value b = instr->arg[!swaps];
    IrType type = type_of(selector, a);
    if (type == IR_F80) {
        x86_x87_compare(selector, instr->flags & IR_SIGNALS ? X86_FCOMIP : X86_FUCOMIP, a, b);
    } else {
        MirInstr compare =
            make(scalar_opcode(instr->flags & IR_SIGNALS ? X86_COMISS : X86_UCOMISS, type), ir_type_size(type));
        compare.operands[0] = mir_use(reg_of(selector, a));
        x86_set_source(selector, &compare, 1, b, selector->values[comparison].uses == 1 ? ALLOW_MEMORY : 0);
        emit(selector, compare);
    }
    IrCondition condition = swaps ? ir_swap_condition(instr->aux) : instr->aux;
    return flags_condition(condition, selector->function->options.finite_math);
}

static Reg move_across(Selector *selector, Reg result, Reg source, unsigned size) {
    emit(selector, make_unary(X86_MOVD, MAX(size, 4), result, source));
    return result;
}

static void select_choice_as_integers(Selector *selector, const IrInstr *instr, Reg result) {
    unsigned size = MAX(ir_type_size(instr->type), 4);
    X86Condition condition = x86_emit_simple_condition(selector, instr->arg[0]);
    Reg sides[2];
    for (unsigned i = 0; i < 2; i++) {
        const IrInstr *side = instr_of(selector, instr->operands[1 + i]);
        if (side->op == IR_CONST) {
            sides[i] = x86_integer_constant(selector, (int64_t)side->bits.low, size);
            continue;
        }
        Reg source = reg_of(selector, instr->operands[1 + i]);
        sides[i] = move_across(selector, new_reg(selector, integer_class(size)), source, size);
    }
    Reg chosen =
        emit_with_register(selector, X86_CMOV, size, new_reg(selector, integer_class(size)), sides[1], sides[0]);
    VEC_LAST(selector->pending).condition = condition;
    move_across(selector, result, chosen, size);
}

// result = mask & if_true | ~mask & if_false
static void emit_blend(Selector *selector, Reg result, Reg mask, Value if_true, Value if_false, unsigned size) {
    if (is_positive_zero(selector, if_false)) {
        emit_with_register(selector, X86_ANDPS, size, result, mask, reg_of(selector, if_true));
        return;
    }
    bool is_single = is_positive_zero(selector, if_true);
    Reg cleared = is_single ? result : new_reg(selector, float_class(size));
    emit_with_register(selector, X86_ANDNPS, size, cleared, mask, reg_of(selector, if_false));
    if (is_single)
        return;
    Reg kept = new_reg(selector, float_class(size));
    emit_with_register(selector, X86_ANDPS, size, kept, mask, reg_of(selector, if_true));
    emit_with_register(selector, X86_ORPS, size, result, kept, cleared);
}

// For a value that no general register holds.
static void select_choice_by_mask(Selector *selector, const IrInstr *instr, Reg result) {
    Reg truth = reg_of(selector, instr->arg[0]);
    Reg word = new_reg(selector, CLASS_INT32);
    emit(selector, make_tied(X86_NEG, 4, word, truth));
    Reg lane = move_across(selector, new_reg(selector, CLASS_FLOAT32), word, 4);
    Reg mask = new_reg(selector, CLASS_FLOAT64);
    emit(selector, make_unary(X86_PSHUFD, 16, mask, lane));
    emit_blend(selector, result, mask, instr->arg[1], instr->third, ir_type_size(instr->type));
}

void x86_select_sse_choice(Selector *selector, const IrInstr *instr, Reg result) {
    static const uint8_t predicates[] = {[IR_EQ] = 0, [IR_LT] = 1, [IR_LE] = 2, [IR_ORDERED] = 7};
    const IrInstr *comparison = instr_of(selector, instr->arg[0]);
    bool is_inverted = comparison->aux & IR_UNORDERED;
    IrCondition condition = is_inverted ? ir_invert_condition(IR_FCMP, comparison->aux) : comparison->aux;
    // SSE's own "less" always signals.
    bool would_signal = condition != IR_EQ && condition != IR_ORDERED && !(comparison->flags & IR_SIGNALS) &&
                        selector->function->options.trapping_math;
    if (comparison->op != IR_FCMP || type_of(selector, comparison->arg[0]) != instr->type || condition == IR_NE ||
        !condition || would_signal) {
        (ir_type_size(instr->type) <= word_size(selector) ? select_choice_as_integers
                                                          : select_choice_by_mask)(selector, instr, result);
        return;
    }
    bool swaps = (condition & IR_NE) == IR_GT;
    condition = swaps ? ir_swap_condition(condition) : condition;
    Value a = comparison->arg[swaps];
    Value b = comparison->arg[!swaps];
    Value if_true = instr->operands[1 + is_inverted];
    Value if_false = instr->operands[2 - is_inverted];
    unsigned size = ir_type_size(instr->type);
    // `minsd` is exactly a < b ? a : b, for NaNs and zeros too.
    if (condition == IR_LT && ((if_true == a && if_false == b) || (if_true == b && if_false == a))) {
        X86Opcode op = scalar_opcode(if_true == a ? X86_MINSS : X86_MAXSS, instr->type);
        x86_emit_binary(selector, op, size, result, if_true, if_false);
        return;
    }
    Reg mask = new_reg(selector, float_class(size));
    Reg left = reg_of(selector, a);
    emit_with_register(selector, scalar_opcode(X86_CMPSS, instr->type), size, mask, left, reg_of(selector, b));
    VEC_LAST(selector->pending).immediate = predicates[condition];
    emit_blend(selector, result, mask, if_true, if_false, size);
}

static void select_sign_change(Selector *selector, const IrInstr *instr, Reg result) {
    unsigned size = ir_type_size(instr->type);
    Wide magnitude = wide_mask(8 * size - 1);
    bool negates = instr->op == IR_FNEG;
    Reg mask = x86_sse_constant(selector, negates ? wide_xor(wide_mask(8 * size), magnitude) : magnitude, size);
    emit_with_register(selector, negates ? X86_XORPS : X86_ANDPS, size, result, reg_of(selector, instr->arg[0]), mask);
}

// A scalar instruction keeps the other lanes of its destination, and so waits for whatever wrote that register last.
// That is made the source, or else a register just cleared.
static void select_merging(Selector *selector, X86Opcode op, Value source, Reg result) {
    MirInstr instr = make(op, size_of(selector, source));
    x86_set_source(selector, &instr, 2, source, ALLOW_MEMORY);
    Reg merged = instr.operands[2].reg;
    if (instr.address.kind || ir_is_word(type_of(selector, source))) {
        merged = new_reg(selector, selector->mir->virtuals.items[result].class);
        emit(selector, make_def(X86_ZERO_XMM, 16, merged));
    }
    instr.operands[0] = mir_tied_def(result);
    instr.operands[1] = mir_use(merged);
    emit(selector, instr);
}

static void select_bitcast(Selector *selector, const IrInstr *instr, Reg result) {
    const IrInstr *source = instr_of(selector, instr->arg[0]);
    unsigned size = ir_type_size(instr->type);
    if (size < 4 || !covers_load(selector, instr->arg[0])) {
        move_across(selector, result, reg_of(selector, instr->arg[0]), size);
        return;
    }
    MirInstr load = x86_load_of(instr->type);
    load.operands[0] = mir_def(result);
    x86_set_address(selector, &load, source->arg[0], source->offset);
    emit(selector, load);
}

void x86_select_sse(Selector *selector, const IrInstr *instr, Reg result) {
    static const uint16_t arithmetic[] = {X86_ADDSS, X86_SUBSS, X86_MULSS, X86_DIVSS};
    IrType type = instr->type;
    switch (instr->op) {
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
        x86_emit_binary(selector, scalar_opcode(arithmetic[instr->op - IR_FADD], type), ir_type_size(type), result,
                        instr->arg[0], instr->arg[1]);
        break;
    case IR_FNEG:
    case IR_FABS:
        select_sign_change(selector, instr, result);
        break;
    case IR_FMA:
        x86_select_fused(selector, instr, result);
        break;
    case IR_FSQRT:
        select_merging(selector, scalar_opcode(X86_SQRTSS, type), instr->arg[0], result);
        break;
    case IR_FROUND:
        select_merging(selector, scalar_opcode(X86_ROUNDSS, type), instr->arg[0], result);
        VEC_LAST(selector->pending).immediate = x86_rounding_control(instr->aux);
        break;
    case IR_FCONVERT:
        select_merging(selector, type == IR_F64 ? X86_CVTSS2SD : X86_CVTSD2SS, instr->arg[0], result);
        break;
    case IR_SITOF:
        select_merging(selector, scalar_opcode(X86_CVTSI2SS, type), instr->arg[0], result);
        break;
    case IR_FTOSI: {
        X86Opcode op = scalar_opcode(X86_CVTTSS2SI, type_of(selector, instr->arg[0]));
        MirInstr convert = make_def(op, ir_type_size(type), result);
        x86_set_source(selector, &convert, 1, instr->arg[0], ALLOW_MEMORY);
        emit(selector, convert);
        break;
    }
    case IR_BITCAST:
        select_bitcast(selector, instr, result);
        break;
    default:
        internal_error(selector->mir->context, "cannot select %s for a float", ir_ops[instr->op].name);
    }
}
