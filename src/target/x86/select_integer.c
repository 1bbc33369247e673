// Selection of integer arithmetic and conversions.
#include "target/x86/select.h"

X86Opcode x86_update_opcode(IrOp op) {
    static const uint16_t opcodes[IR_OP_COUNT] = {
        [IR_ADD] = X86_ADD,  [IR_PTRADD] = X86_ADD, [IR_SUB] = X86_SUB,  [IR_AND] = X86_AND,  [IR_OR] = X86_OR,
        [IR_XOR] = X86_XOR,  [IR_SHL] = X86_SHL,    [IR_LSHR] = X86_SHR, [IR_ASHR] = X86_SAR, [IR_ROTL] = X86_ROL,
        [IR_ROTR] = X86_ROR, [IR_NEG] = X86_NEG,    [IR_NOT] = X86_NOT,
    };
    return opcodes[op];
}

void x86_emit_extension(Selector *selector, Reg result, Value value, bool is_signed, unsigned size) {
    static const uint16_t opcodes[2][3] = {{X86_MOVZB, X86_MOVZW, X86_MOV}, {X86_MOVSB, X86_MOVSW, X86_MOVSL}};
    MirInstr instr = make_def(opcodes[is_signed][type_of(selector, value) - IR_I8], is_signed ? size : 4, result);
    x86_set_source(selector, &instr, 1, value, ALLOW_MEMORY);
    emit(selector, instr);
}

// The truth value that `value` is an extension of, if a carry can stand for it; or NO_VALUE.
static Value carry_in(const Selector *selector, Value value) {
    if (covers(selector, value, IR_ZEXT))
        value = instr_of(selector, value)->arg[0];
    return x86_is_carry(selector, value) ? value : NO_VALUE;
}

// a + b + carry is `adc`. With the opposite condition, a + !carry = a - -1 - carry.
static bool select_with_carry(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool adds = instr->op != IR_SUB;
    Value other = instr->arg[0];
    Value carry = carry_in(selector, instr->arg[1]);
    if (!carry && adds) {
        other = instr->arg[1];
        carry = carry_in(selector, instr->arg[0]);
    }
    if (!carry)
        return false;
    const IrInstr *inner = instr_of(selector, other);
    if (x86_emit_carry(selector, carry) == X86_AE)
        emit_with_immediate(selector, adds ? X86_SBB : X86_ADC, size, result, reg_of(selector, other), -1);
    else if (covers(selector, other, instr->op))
        x86_emit_binary(selector, adds ? X86_ADC : X86_SBB, size, result, inner->arg[0], inner->arg[1]);
    else
        emit_with_immediate(selector, adds ? X86_ADC : X86_SBB, size, result, reg_of(selector, other), 0);
    return true;
}

static void select_sum(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    if (selector->optimizes && select_with_carry(selector, instr, result, size))
        return;
    if (instr->op != IR_SUB && x86_select_lea(selector, result, size))
        return;
    x86_emit_binary(selector, x86_update_opcode(instr->op), size, result, instr->arg[0], instr->arg[1]);
    if (instr->op != IR_PTRADD && instr->flags & IR_NO_SIGNED_WRAP)
        VEC_LAST(selector->pending).flags |= X86_NEVER_OVERFLOWS;
}

static void select_negation(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value carry = instr->op == IR_NEG ? carry_in(selector, instr->arg[0]) : NO_VALUE;
    if (!carry) {
        emit(selector, make_tied(x86_update_opcode(instr->op), size, result, reg_of(selector, instr->arg[0])));
    } else if (x86_emit_carry(selector, carry) == X86_B) {
        emit(selector, make_def(X86_CARRY_MASK, size, result));
    } else {
        emit_with_immediate(selector, X86_ADC, size, result, x86_integer_constant(selector, -1, size), 0);
    }
}

// The count n of a value that is 1 << n, for a bit instruction; or NO_VALUE.
static Value single_bit(const Selector *selector, Value value, unsigned size) {
    const IrInstr *instr = instr_of(selector, value);
    if (!covers(selector, value, IR_SHL) || !is_int(selector, instr->arg[0], 1))
        return NO_VALUE;
    return unmasked_count(selector, instr->arg[1], size);
}

static bool select_bit_change(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    X86Opcode op = instr->op == IR_OR ? X86_BTS : instr->op == IR_XOR ? X86_BTC : X86_BTR;
    int64_t number;
    if (ir_get_int(selector->function, instr->arg[1], &number)) {
        uint64_t bit = op == X86_BTR ? ~(uint64_t)number : (uint64_t)number;
        if (fits_signed(number, 32) || !is_power_of_two(bit))
            return false;
        emit_with_immediate(selector, op, size, result, reg_of(selector, instr->arg[0]), floor_log2(bit));
        return true;
    }
    for (unsigned side = 0; side < 2; side++) {
        Value mask = instr->arg[side];
        if (op == X86_BTR)
            mask = covers(selector, mask, IR_NOT) ? instr_of(selector, mask)->arg[0] : NO_VALUE;
        Value count = single_bit(selector, mask, size);
        if (count) {
            Reg word = reg_of(selector, instr->arg[!side]);
            emit_with_register(selector, op, size, result, word, reg_of(selector, count));
            return true;
        }
    }
    return false;
}

static void select_bitwise(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    int64_t mask;
    if (instr->op == IR_AND && ir_get_int(selector->function, instr->arg[1], &mask) && (uint64_t)mask <= UINT32_MAX) {
        if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX) {
            MirInstr move = make_def(mask == UINT8_MAX    ? X86_MOVZB
                                     : mask == UINT16_MAX ? X86_MOVZW
                                                          : X86_MOV,
                                     4, result);
            x86_set_source(selector, &move, 1, instr->arg[0], ALLOW_MEMORY);
            emit(selector, move);
        } else {
            emit_with_immediate(selector, X86_AND, 4, result, reg_of(selector, instr->arg[0]), sign_extend(mask, 32));
        }
    } else if (!select_bit_change(selector, instr, result, size) &&
               !x86_select_bmi_logic(selector, instr, result, size)) {
        x86_emit_binary(selector, x86_update_opcode(instr->op), size, result, instr->arg[0], instr->arg[1]);
    }
}

static void select_shift(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    X86Opcode op = x86_update_opcode(instr->op);
    int64_t count;
    bool is_constant = get_immediate(selector, instr->arg[1], &count);
    if (is_constant && op == X86_SHL && count <= 3 && x86_select_lea(selector, result, size))
        return;
    if (x86_select_bmi_shift(selector, instr, result, size))
        return;
    if (op == X86_ROL || op == X86_ROR)
        size = ir_type_size(instr->type);
    Reg source = op == X86_SHR || op == X86_SAR ? extended_reg(selector, instr->arg[0], op == X86_SAR, size)
                                                : reg_of(selector, instr->arg[0]);
    if (is_constant) {
        emit_with_immediate(selector, op, size, result, source, count & (8 * size - 1));
        return;
    }
    emit(selector, make_unary(MIR_COPY, 4, X86_RCX, reg_of(selector, unmasked_count(selector, instr->arg[1], size))));
    emit_with_register(selector, op, size, result, source, X86_RCX);
}

// result = base + index * scale
static Reg emit_lea(Selector *selector, unsigned size, Reg result, Reg base, Reg index, uint64_t scale) {
    MirInstr *lea = emit(selector, make_def(X86_LEA, size, result));
    mir_set_base(lea, base, 0);
    lea->operands[MIR_INDEX] = mir_use(index);
    lea->scale = (uint8_t)scale;
    return result;
}

static bool is_scale(uint64_t number) {
    return number == 2 || number == 4 || number == 8;
}

// Two simple instructions are quicker than one `imul`; three are not.
static bool select_cheap_product(Selector *selector, Value value, uint64_t factor, Reg result, unsigned size) {
    if (is_scale(factor - 1)) {
        Reg x = reg_of(selector, value);
        return emit_lea(selector, size, result, x, x, factor - 1);
    }
    if (selector->wants_small || factor < 3 || factor > INT32_MAX)
        return false;
    for (uint64_t first = 3; first <= 9; first = 2 * first - 1) {
        uint64_t rest = factor % first == 0 ? factor / first : 0;
        uint64_t outer = (factor - 1) % first == 0 ? (factor - 1) / first : 0;
        if (!is_power_of_two(rest) && !is_scale(rest - 1) && !is_scale(outer))
            continue;
        Reg x = reg_of(selector, value);
        Reg part = emit_lea(selector, size, new_reg(selector, integer_class(size)), x, x, first - 1);
        if (is_power_of_two(rest))
            return emit_with_immediate(selector, X86_SHL, size, result, part, floor_log2(rest));
        if (is_scale(rest - 1))
            return emit_lea(selector, size, result, part, part, rest - 1);
        return emit_lea(selector, size, result, x, part, outer);
    }
    bool adds = is_power_of_two(factor - 1);
    if (!adds && !is_power_of_two(factor + 1))
        return false;
    Reg x = reg_of(selector, value);
    Reg shifted = new_reg(selector, integer_class(size));
    emit_with_immediate(selector, X86_SHL, size, shifted, x, floor_log2(factor + 1));
    return emit_with_register(selector, adds ? X86_ADD : X86_SUB, size, result, shifted, x);
}

// The two read each operand once, which may then be in memory.
static bool joins_twin(Selector *selector, const IrInstr *instr, IrOp twin_op) {
    bool joins = leave_to_twin(selector, instr, twin_op);
    if (joins)
        share_operands(selector, instr);
    return joins;
}

// Emits an instruction on rdx:rax, and copies out the root's half and its twin's.
static void emit_double_width(Selector *selector, MirInstr instr, RegSet reads, Reg result, Reg from) {
    instr.effects = mir_effects(selector->mir, reads, reg_bit(X86_RAX) | reg_bit(X86_RDX));
    emit(selector, instr);
    emit_copy(selector, result, from);
    Value twin = selector->values[selector->root].twin;
    if (twin)
        emit_copy(selector, reg_of(selector, twin), from == X86_RAX ? X86_RDX : X86_RAX);
}

static void select_wide_product(Selector *selector, const IrInstr *instr, Reg result, bool is_signed) {
    bool swaps = op_of(selector, instr->arg[1]) == IR_CONST || is_best_in_memory(selector, instr->arg[0]);
    if (!is_signed && x86_may_use(selector, X86_HAS_BMI2)) {
        Value twin = selector->values[selector->root].twin;
        Reg other = twin ? reg_of(selector, twin) : new_word(selector);
        bool is_low = instr->op == IR_MUL;
        x86_emit_mulx(selector, is_low ? other : result, is_low ? result : other, instr->arg[swaps],
                      instr->arg[!swaps]);
        return;
    }
    MirInstr multiply = make(is_signed ? X86_IMUL_WIDE : X86_MUL_WIDE, word_size(selector));
    x86_set_source(selector, &multiply, 0, instr->arg[!swaps], ALLOW_MEMORY);
    emit_copy(selector, X86_RAX, reg_of(selector, instr->arg[swaps]));
    emit_double_width(selector, multiply, reg_bit(X86_RAX), result, instr->op == IR_MUL ? X86_RAX : X86_RDX);
}

static void select_product(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value twin = selector->values[selector->root].twin;
    if (twin) {
        select_wide_product(selector, instr, result, op_of(selector, twin) == IR_SMULH);
        return;
    }
    if (ir_type_size(instr->type) == word_size(selector) &&
        (joins_twin(selector, instr, IR_UMULH) || joins_twin(selector, instr, IR_SMULH)))
        return;
    int64_t factor;
    if (!get_immediate(selector, instr->arg[1], &factor)) {
        x86_emit_binary(selector, X86_IMUL, size, result, instr->arg[0], instr->arg[1]);
    } else if (!select_cheap_product(selector, instr->arg[0], (uint64_t)factor, result, size)) {
        MirInstr multiply = make_def(X86_IMUL_IMMEDIATE, size, result);
        x86_set_source(selector, &multiply, 1, instr->arg[0], ALLOW_MEMORY);
        multiply.immediate = factor;
        emit(selector, multiply);
    }
}

static void select_high_product(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool is_signed = instr->op == IR_SMULH;
    size = word_size(selector);
    if (ir_type_size(instr->type) == size) {
        if (!joins_twin(selector, instr, IR_MUL))
            select_wide_product(selector, instr, result, is_signed);
        return;
    }
    Reg a = extended_reg(selector, instr->arg[0], is_signed, size);
    Reg product = new_word(selector);
    int64_t factor;
    if (get_immediate(selector, instr->arg[1], &factor) && (is_signed || factor >= 0))
        emit(selector, make_unary(X86_IMUL_IMMEDIATE, size, product, a))->immediate = factor;
    else
        emit_with_register(selector, X86_IMUL, size, product, a,
                           extended_reg(selector, instr->arg[1], is_signed, size));
    selector->mir->virtuals.items[result].class = integer_class(size);
    emit_with_immediate(selector, X86_SHR, size, result, product, ir_type_bits(instr->type));
}

static void select_division(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool is_signed = instr->op == IR_SDIV || instr->op == IR_SREM;
    bool is_quotient = instr->op == IR_SDIV || instr->op == IR_UDIV;
    if (joins_twin(selector, instr, is_quotient ? instr->op - IR_SDIV + IR_SREM : instr->op - IR_SREM + IR_SDIV))
        return;
    MirInstr divide = make(is_signed ? X86_IDIV : X86_DIV, size);
    if (ir_type_size(instr->type) == size)
        x86_set_source(selector, &divide, 0, instr->arg[1], ALLOW_MEMORY);
    else
        divide.operands[0] = mir_use(extended_reg(selector, instr->arg[1], is_signed, size));
    emit_copy(selector, X86_RAX, extended_reg(selector, instr->arg[0], is_signed, size));
    if (is_signed) {
        uint16_t effects = mir_effects(selector->mir, reg_bit(X86_RAX), reg_bit(X86_RDX));
        emit(selector, make(size == 8 ? X86_CQTO : X86_CLTD, size))->effects = effects;
    } else {
        emit(selector, make_def(X86_ZERO, 4, X86_RDX));
    }
    emit_double_width(selector, divide, reg_bit(X86_RAX) | reg_bit(X86_RDX), result, is_quotient ? X86_RAX : X86_RDX);
}

// These instructions wait for their destination's old value, so that is made the source. Processors that have no
// `tzcnt` read it as `bsf`, which differs only for zero.
Reg x86_emit_bit_scan(Selector *selector, X86Opcode op, unsigned size, Reg result, Value value) {
    Reg source = reg_of(selector, value);
    return emit_with_register(selector, op, size, result, source, source);
}

// clz(x) ^ 31 is the index of the highest bit, which is what `bsr` gives.
static bool select_highest_bit(Selector *selector, Value zeros, Value width, Reg result) {
    if (covers(selector, zeros, IR_TRUNC))
        zeros = instr_of(selector, zeros)->arg[0];
    if (x86_may_use(selector, X86_HAS_LZCNT) || !covers(selector, zeros, IR_CLZ) ||
        !is_int(selector, width, 8 * size_of(selector, zeros) - 1))
        return false;
    if (size_of(selector, zeros) == 8)
        selector->mir->virtuals.items[result].class = CLASS_INT64;
    return x86_emit_bit_scan(selector, X86_BSR, size_of(selector, zeros), result, instr_of(selector, zeros)->arg[0]);
}

static void select_addition(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    if (instr->op != IR_SUB || !select_highest_bit(selector, instr->arg[1], instr->arg[0], result))
        select_sum(selector, instr, result, size);
}

static void select_logic(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    if (instr->op != IR_XOR || !select_highest_bit(selector, instr->arg[0], instr->arg[1], result))
        select_bitwise(selector, instr, result, size);
}

static void select_bit_count(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    if (instr->op != IR_CLZ || x86_may_use(selector, X86_HAS_LZCNT)) {
        x86_emit_bit_scan(selector,
                          instr->op == IR_CTZ   ? X86_TZCNT
                          : instr->op == IR_CLZ ? X86_LZCNT
                                                : X86_POPCNT,
                          size, result, instr->arg[0]);
        return;
    }
    Reg highest = x86_emit_bit_scan(selector, X86_BSR, size, new_reg(selector, integer_class(size)), instr->arg[0]);
    emit_with_immediate(selector, X86_XOR, 4, result, highest, 8 * size - 1);
}

static void select_byte_swap(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    if (instr->type == IR_I16)
        emit_with_immediate(selector, X86_ROL, 2, result, reg_of(selector, instr->arg[0]), 8);
    else
        emit(selector, make_tied(X86_BSWAP, size, result, reg_of(selector, instr->arg[0])));
}

const IntegerPatterns x86_integer_patterns = {
    .sum = select_addition,
    .logic = select_logic,
    .shift = select_shift,
    .rotation = select_shift,
    .product = select_product,
    .high_product = select_high_product,
    .division = select_division,
    .negation = select_negation,
    .bit_count = select_bit_count,
    .byte_swap = select_byte_swap,
    .funnel = x86_select_funnel,
};
