// Selection of arithmetic on vectors, and what each operation costs. Most are one instruction, which may also take in
// the widening of its operands, a product or a shift:
//
//     add x, (mul (sext a), (sext b))    =>    smlal x, a, b
#include "target/aarch64/select_neon.h"

// The operations that are one instruction, for the lanes that the instruction has.
static const uint16_t plain_opcodes[IR_OP_COUNT] = {
    [IR_ADD] = NEON_ADD,        [IR_SUB] = NEON_SUB,        [IR_MUL] = NEON_MUL,        [IR_NEG] = NEON_NEG,
    [IR_CLZ] = NEON_CLZ,        [IR_FADD] = NEON_FADD,      [IR_FSUB] = NEON_FSUB,      [IR_FMUL] = NEON_FMUL,
    [IR_FDIV] = NEON_FDIV,      [IR_FNEG] = NEON_FNEG,      [IR_FABS] = NEON_FABS,      [IR_FSQRT] = NEON_FSQRT,
    [IR_FMA] = NEON_FMLA,       [IR_SITOF] = NEON_SCVTF,    [IR_UITOF] = NEON_UCVTF,    [IR_FTOSI] = NEON_FCVTZS,
    [IR_FTOUI] = NEON_FCVTZU,   [IR_SMIN] = NEON_SMIN,      [IR_SMAX] = NEON_SMAX,      [IR_UMIN] = NEON_UMIN,
    [IR_UMAX] = NEON_UMAX,      [IR_ABS] = NEON_ABS,        [IR_SADD_SAT] = NEON_SQADD, [IR_UADD_SAT] = NEON_UQADD,
    [IR_SSUB_SAT] = NEON_SQSUB, [IR_USUB_SAT] = NEON_UQSUB, [IR_UAVG] = NEON_URHADD,    [IR_FROUND] = NEON_FRINTN,
};

static const uint16_t reducing_opcodes[IR_OP_COUNT] = {
    [IR_ADD] = NEON_ADDV,   [IR_SMIN] = NEON_SMINV, [IR_SMAX] = NEON_SMAXV,
    [IR_UMIN] = NEON_UMINV, [IR_UMAX] = NEON_UMAXV, [IR_FADD] = NEON_FADDP,
};

static NeonOperation operation_of(A64Opcode op, Lanes lanes, Value a, Value b, Value c) {
    return (NeonOperation){op, lanes, .sources = {a, b, c}};
}

static Reg emit_on_values(Selector *selector, A64Opcode op, Lanes lanes, Value a, Value b) {
    return emit_operation(selector, operation_of(op, lanes, a, b, NO_VALUE), 0);
}

// The lanes of half a register that widen to these.
static Lanes narrow_lanes(Lanes lanes) {
    return (Lanes){8, lanes.lane / 2};
}

// What the value is an extension of, by IR_SEXT or else IR_ZEXT; or NO_VALUE.
static Value widened(const Selector *selector, Value value, bool is_unsigned) {
    const IrInstr *instr = instr_of(selector, value);
    return instr->op == (is_unsigned ? IR_ZEXT : IR_SEXT) && can_take_in(selector, value) ? instr->arg[0] : NO_VALUE;
}

// Makes the operation the long one, `signed_op` or the row after it, if both operands are extended alike.
static bool match_long(const Selector *selector, const IrInstr *instr, A64Opcode signed_op, NeonOperation *operation) {
    bool is_unsigned = op_of(selector, instr->arg[0]) == IR_ZEXT;
    Value a = widened(selector, instr->arg[0], is_unsigned);
    Value b = widened(selector, instr->arg[1], is_unsigned);
    if (a && b)
        *operation = operation_of(signed_op + is_unsigned, narrow_lanes(lanes_of(instr->type)), a, b, NO_VALUE);
    return a && b;
}

// The count of a shift, if all lanes have the same constant.
static bool get_count(const Selector *selector, const IrInstr *shift, int64_t *count) {
    if (!ir_get_int(selector->function, shift->arg[1], count) &&
        !ir_get_splat_int(selector->function, shift->arg[1], count))
        return false;
    *count &= 8 * lanes_of(shift->type).lane - 1;
    return *count != 0;
}

static bool covers_right_shift(const Selector *selector, Value value, int64_t *count) {
    return (covers(selector, value, IR_LSHR) || covers(selector, value, IR_ASHR)) &&
           get_count(selector, instr_of(selector, value), count);
}

// Makes `operation`, which adds or subtracts its second source, compute that source too.
static bool take_term(const Selector *selector, NeonOperation *operation) {
    bool adds = operation->op == NEON_ADD;
    Value sum = operation->sources[0];
    Value value = operation->sources[1];
    const IrInstr *term = instr_of(selector, value);
    Lanes lanes = operation->lanes;
    NeonOperation product;
    if (covers(selector, value, IR_MUL) && match_long(selector, term, adds ? NEON_SMLAL : NEON_SMLSL, &product)) {
        *operation = operation_of(product.op, product.lanes, sum, product.sources[0], product.sources[1]);
    } else if (covers(selector, value, IR_MUL) && lanes.lane < 8) {
        *operation = operation_of(adds ? NEON_MLA : NEON_MLS, lanes, sum, term->arg[0], term->arg[1]);
    } else if (adds && covers_right_shift(selector, value, &operation->immediate)) {
        operation->op = term->op == IR_ASHR ? NEON_SSRA : NEON_USRA;
        operation->sources[1] = term->arg[0];
    } else if (widened(selector, value, term->op == IR_ZEXT)) {
        A64Opcode op = (adds ? NEON_SADDW : NEON_SSUBW) + (term->op == IR_ZEXT);
        *operation = operation_of(op, narrow_lanes(lanes), sum, term->arg[0], NO_VALUE);
    } else {
        return false;
    }
    return true;
}

// Adds neighbouring lanes until they have `lane` bytes. The last step also adds `sum`, if there is one.
static Reg emit_pair_sums(Selector *selector, Reg terms, Lanes lanes, unsigned lane, bool is_unsigned, Reg sum) {
    for (; lanes.lane < lane; lanes.lane *= 2) {
        if (sum && 2u * lanes.lane == lane)
            return emit_neon(selector, NEON_SADALP + is_unsigned, lanes, sum, terms, 0);
        terms = emit_neon(selector, NEON_SADDLP + is_unsigned, lanes, terms, 0, 0);
    }
    return sum ? emit_neon(selector, NEON_ADD, lanes, sum, terms, 0) : terms;
}

static bool has_dot_instruction(const CodeOptions *options, IrType result, IrType source) {
    return options->features & A64_HAS_DOTPROD && lanes_of(result).lane == 4 && lanes_of(source).lane == 1;
}

// IR_SDOT, IR_UDOT or IR_USAD, added to `sum` if that is not 0.
static Reg select_group_sums(Selector *selector, const IrInstr *instr, Reg sum) {
    Lanes to = lanes_of(instr->type);
    Lanes from = lanes_of(type_of(selector, instr->arg[0]));
    bool is_unsigned = instr->op != IR_SDOT;
    Reg a = reg_of(selector, instr->arg[0]);
    if (instr->op == IR_USAD && is_positive_zero(selector, instr->arg[1]))
        return emit_pair_sums(selector, a, from, to.lane, true, sum);
    Reg b = reg_of(selector, instr->arg[1]);
    if (instr->op == IR_USAD)
        return emit_pair_sums(selector, emit_neon(selector, NEON_UABD, from, a, b, 0), from, to.lane, true, sum);
    if (has_dot_instruction(&selector->function->options, instr->type, type_of(selector, instr->arg[0]))) {
        Reg start = sum ? sum : a64_float_constant(selector, (Wide){0, 0}, to.size);
        return emit_neon(selector, NEON_SDOT + is_unsigned, to, start, a, b);
    }
    Reg halves[2] = {0};
    for (uint8_t size = 8; size <= from.size; size *= 2) {
        Reg products = emit_neon(selector, NEON_SMULL + is_unsigned, (Lanes){size, from.lane}, a, b, 0);
        halves[size / 16] = emit_pair_sums(selector, products, (Lanes){16, 2 * from.lane}, to.lane, is_unsigned, 0);
    }
    Reg total = emit_neon(selector, NEON_ADDP, (Lanes){16, to.lane}, halves[0], halves[from.size / 16], 0);
    return sum ? emit_neon(selector, NEON_ADD, to, sum, total, 0) : total;
}

static Reg select_sum(Selector *selector, const IrInstr *instr, Lanes lanes) {
    bool adds = instr->op == IR_ADD;
    NeonOperation operation;
    if (match_long(selector, instr, adds ? NEON_SADDL : NEON_SSUBL, &operation))
        return emit_operation(selector, operation, 0);
    for (unsigned side = 0; side <= adds; side++) {
        Value term = instr->arg[!side];
        IrOp op = op_of(selector, term);
        if (adds && op >= IR_SDOT && op <= IR_USAD && covers(selector, term, op))
            return select_group_sums(selector, instr_of(selector, term), reg_of(selector, instr->arg[side]));
        operation = operation_of(plain_opcodes[instr->op], lanes, instr->arg[side], term, NO_VALUE);
        // An instruction that accumulates would need a copy of a constant each time.
        if (op_of(selector, instr->arg[side]) != IR_CONST && take_term(selector, &operation))
            return emit_operation(selector, operation, 0);
    }
    return emit_on_values(selector, plain_opcodes[instr->op], lanes, instr->arg[0], instr->arg[1]);
}

// No instruction multiplies 64-bit lanes: low * low + (low * high + high * low << 32).
static Reg select_product(Selector *selector, const IrInstr *instr, Lanes lanes) {
    const Lanes words = {16, 4};
    NeonOperation operation = operation_of(NEON_MUL, lanes, instr->arg[0], instr->arg[1], NO_VALUE);
    if (match_long(selector, instr, NEON_SMULL, &operation) || lanes.lane < 8)
        return emit_operation(selector, operation, 0);
    Reg a = reg_of(selector, instr->arg[0]);
    Reg b = reg_of(selector, instr->arg[1]);
    Reg crossed = emit_neon(selector, NEON_MUL, words, a, emit_neon(selector, NEON_REV64, words, b, 0, 0), 0);
    Reg high = emit_neon(selector, NEON_UADDLP, words, crossed, 0, 0);
    high = emit_neon_immediate(selector, NEON_SHL, lanes, high, 0, 32);
    a = emit_neon(selector, NEON_XTN, narrow_lanes(lanes), a, 0, 0);
    b = emit_neon(selector, NEON_XTN, narrow_lanes(lanes), b, 0, 0);
    return emit_neon(selector, NEON_UMLAL, narrow_lanes(lanes), high, a, b);
}

static Reg select_high_product(Selector *selector, const IrInstr *instr, Lanes lanes) {
    A64Opcode op = instr->op == IR_SMULH ? NEON_SMULL : NEON_UMULL;
    Reg a = reg_of(selector, instr->arg[0]);
    Reg b = reg_of(selector, instr->arg[1]);
    Reg low = emit_neon(selector, op, (Lanes){8, lanes.lane}, a, b, 0);
    if (lanes.size == 8)
        return emit_neon_immediate(selector, NEON_SHRN, lanes, low, 0, 8 * (int64_t)lanes.lane);
    return emit_neon(selector, NEON_UZP2, lanes, low, emit_neon(selector, op, lanes, a, b, 0), 0);
}

static Reg select_logic(Selector *selector, const IrInstr *instr, Lanes lanes) {
    A64Opcode op = instr->op == IR_AND ? NEON_AND : instr->op == IR_OR ? NEON_ORR : NEON_EOR;
    for (unsigned side = 0; side < 2 && op != NEON_AND; side++) {
        const IrInstr *high = instr_of(selector, instr->arg[side]);
        const IrInstr *low = instr_of(selector, instr->arg[!side]);
        int64_t left, right;
        if (high->op == IR_SHL && covers(selector, instr->arg[!side], IR_LSHR) && get_count(selector, high, &left) &&
            get_count(selector, low, &right) && left + right == 8 * (int64_t)lanes.lane)
            return emit_operation(selector, (NeonOperation){NEON_SRI, lanes, {instr->arg[side], *low->arg}, right}, 0);
    }
    for (unsigned side = 0; side < 2 && op != NEON_EOR; side++)
        if (covers(selector, instr->arg[side], IR_NOT)) // In the table, each is followed by the one that inverts.
            return emit_on_values(selector, op + 1, bytes_of(lanes), instr->arg[!side],
                                  instr_of(selector, instr->arg[side])->arg[0]);
    return emit_on_values(selector, op, bytes_of(lanes), instr->arg[0], instr->arg[1]);
}

// A count in a register shifts right if it is negative. Only the low byte of each lane is read.
static Reg select_shift(Selector *selector, const IrInstr *instr, Lanes lanes) {
    Value shifted = instr->arg[0];
    int64_t count;
    if (get_count(selector, instr, &count)) {
        bool is_unsigned = op_of(selector, shifted) == IR_ZEXT;
        A64Opcode op = instr->op == IR_SHL ? NEON_SHL : instr->op == IR_ASHR ? NEON_SSHR : NEON_USHR;
        NeonOperation operation = {op, lanes, {shifted}, count};
        if (op == NEON_SHL && count < 4 * (int64_t)lanes.lane && widened(selector, shifted, is_unsigned))
            operation = (NeonOperation){
                NEON_SSHLL + is_unsigned, narrow_lanes(lanes), {widened(selector, shifted, is_unsigned)}, count};
        return emit_operation(selector, operation, 0);
    }
    Reg counts = reg_of(selector, instr->arg[1]);
    if (!ir_is_vector(type_of(selector, instr->arg[1])))
        counts = emit_neon(selector, NEON_DUP_GENERAL, bytes_of(lanes), counts, 0, 0);
    if (instr->op != IR_SHL)
        counts = emit_neon(selector, NEON_NEG, bytes_of(lanes), counts, 0, 0);
    return emit_neon(selector, instr->op == IR_ASHR ? NEON_SSHL : NEON_USHL, lanes, reg_of(selector, shifted), counts,
                     0);
}

static Reg repeated_byte(Selector *selector, Lanes lanes, uint8_t byte) {
    uint64_t bits = byte * (UINT64_MAX / UINT8_MAX);
    return a64_float_constant(selector, (Wide){bits, lanes.size == 16 ? bits : 0}, lanes.size);
}

static Reg select_rotation(Selector *selector, const IrInstr *instr, Lanes lanes) {
    uint8_t bits = 8 * lanes.lane;
    Lanes bytes = bytes_of(lanes);
    Reg source = reg_of(selector, instr->arg[0]);
    int64_t count;
    if (get_count(selector, instr, &count)) {
        int64_t left = instr->op == IR_ROTL ? count : bits - count;
        if (2 * left == bits && lanes.lane > 1)
            return emit_neon(selector, NEON_REV16 + floor_log2(lanes.lane / 2), (Lanes){lanes.size, lanes.lane / 2},
                             source, 0, 0);
        Reg high = emit_neon_immediate(selector, NEON_SHL, lanes, source, 0, left);
        return emit_neon_immediate(selector, NEON_SRI, lanes, high, source, bits - left);
    }
    Reg counts = reg_of(selector, instr->arg[1]);
    if (!ir_is_vector(type_of(selector, instr->arg[1])))
        counts = emit_neon(selector, NEON_DUP_GENERAL, bytes, counts, 0, 0);
    if (instr->op == IR_ROTR)
        counts = emit_neon(selector, NEON_NEG, bytes, counts, 0, 0);
    counts = emit_neon(selector, NEON_AND, bytes, counts, repeated_byte(selector, lanes, bits - 1), 0);
    Reg high = emit_neon(selector, NEON_USHL, lanes, source, counts, 0);
    counts = emit_neon(selector, NEON_SUB, bytes, counts, repeated_byte(selector, lanes, bits), 0);
    return emit_neon(selector, NEON_ORR, bytes, high, emit_neon(selector, NEON_USHL, lanes, source, counts, 0), 0);
}

bool match_narrowing(const Selector *selector, Value value, NeonOperation *operation) {
    static const uint16_t clamps[] = {[IR_SIGNED_TO_SIGNED] = NEON_SQXTN,
                                      [IR_SIGNED_TO_UNSIGNED] = NEON_SQXTUN,
                                      [IR_UNSIGNED_TO_UNSIGNED] = NEON_UQXTN};
    static const uint16_t shifting_clamps[] = {[IR_SIGNED_TO_SIGNED] = NEON_SQSHRN,
                                               [IR_SIGNED_TO_UNSIGNED] = NEON_SQSHRUN,
                                               [IR_UNSIGNED_TO_UNSIGNED] = NEON_UQSHRN};
    const IrInstr *instr = instr_of(selector, value);
    if (is_neon_intrinsic(instr) && ir_is_vector(instr->type) && neon_narrows((uint16_t)instr->aux)) {
        *operation = intrinsic_operation(selector, instr);
        return true;
    }
    Lanes lanes = lanes_of(instr->type);
    bool clamps_lanes = instr->op == IR_NARROW;
    if (!ir_is_vector(instr->type) || (instr->op != IR_TRUNC && !clamps_lanes && instr->op != IR_FCONVERT) ||
        lanes_of(type_of(selector, instr->arg[0])).lane < lanes.lane)
        return false;
    A64Opcode op = clamps_lanes ? clamps[instr->aux] : instr->op == IR_TRUNC ? NEON_XTN : NEON_FCVTN;
    *operation = operation_of(op, lanes, instr->arg[0], NO_VALUE, NO_VALUE);
    const IrInstr *shift = instr_of(selector, instr->arg[0]);
    int64_t count;
    if (covers_right_shift(selector, instr->arg[0], &count) && count <= 8 * (int64_t)lanes.lane &&
        (!clamps_lanes || (shift->op == IR_LSHR) == (instr->aux == IR_UNSIGNED_TO_UNSIGNED)))
        *operation =
            (NeonOperation){clamps_lanes ? shifting_clamps[instr->aux] : NEON_SHRN, lanes, {*shift->arg}, count};
    return true;
}

static Reg select_resizing(Selector *selector, const IrInstr *instr, Lanes lanes) {
    A64Opcode widening = instr->op == IR_FCONVERT ? NEON_FCVTL : instr->op == IR_SEXT ? NEON_SSHLL : NEON_USHLL;
    NeonOperation operation;
    if (!match_narrowing(selector, selector->root, &operation))
        operation = operation_of(widening, narrow_lanes(lanes), instr->arg[0], NO_VALUE, NO_VALUE);
    return emit_operation(selector, operation, 0);
}

static Reg emit_inverse(Selector *selector, Lanes lanes, Reg reg) {
    return emit_neon(selector, NEON_MVN, bytes_of(lanes), reg, 0, 0);
}

static Reg emit_integer_mask(Selector *selector, IrCondition condition, Lanes lanes, Value a, Value b) {
    static const uint16_t with_zero[IR_UGE + 1] = {[IR_EQ] = NEON_CMEQ_ZERO,
                                                   [IR_GT] = NEON_CMGT_ZERO,
                                                   [IR_GE] = NEON_CMGE_ZERO,
                                                   [IR_LT] = NEON_CMLT_ZERO,
                                                   [IR_LE] = NEON_CMLE_ZERO};
    static const uint16_t greater[] = {
        [IR_EQ] = NEON_CMEQ, [IR_GT] = NEON_CMGT, [IR_GE] = NEON_CMGE, [IR_UGT] = NEON_CMHI, [IR_UGE] = NEON_CMHS};
    const IrInstr *tested = instr_of(selector, a);
    if (is_positive_zero(selector, b) && with_zero[condition])
        return emit_on_values(selector, with_zero[condition], lanes, a, NO_VALUE);
    if (condition == IR_NE && is_positive_zero(selector, b))
        return covers(selector, a, IR_AND) ? emit_on_values(selector, NEON_CMTST, lanes, tested->arg[0], tested->arg[1])
                                           : emit_on_values(selector, NEON_CMTST, lanes, a, a);
    if (condition == IR_NE)
        return emit_inverse(selector, lanes, emit_on_values(selector, NEON_CMEQ, lanes, a, b));
    return condition & IR_LT ? emit_on_values(selector, greater[ir_swap_condition(condition)], lanes, b, a)
                             : emit_on_values(selector, greater[condition], lanes, a, b);
}

static Reg emit_float_mask(Selector *selector, IrCondition condition, Lanes lanes, Value a, Value b) {
    static const uint16_t greater[] = {[IR_EQ] = NEON_FCMEQ, [IR_GT] = NEON_FCMGT, [IR_GE] = NEON_FCMGE};
    if (condition & IR_UNORDERED)
        return emit_inverse(selector, lanes,
                            emit_float_mask(selector, ir_invert_condition(IR_FCMP, condition), lanes, a, b));
    if (!condition)
        return repeated_byte(selector, lanes, 0);
    if ((condition & IR_NE) == IR_NE) {
        Reg is_less = emit_float_mask(selector, IR_LT, lanes, a, b);
        Reg rest = emit_float_mask(selector, condition & ~IR_LT, lanes, a, b);
        return emit_neon(selector, NEON_ORR, bytes_of(lanes), is_less, rest, 0);
    }
    return condition & IR_LT ? emit_on_values(selector, greater[ir_swap_condition(condition)], lanes, b, a)
                             : emit_on_values(selector, greater[condition], lanes, a, b);
}

static Reg select_fused(Selector *selector, const IrInstr *instr, Lanes lanes) {
    NeonOperation operation = operation_of(NEON_FMLA, lanes, instr->third, instr->arg[0], instr->arg[1]);
    for (Value *factor = operation.sources + 1; factor < operation.sources + 3; factor++) {
        if (op_of(selector, *factor) == IR_FNEG && can_take_in(selector, *factor)) {
            *factor = instr_of(selector, *factor)->arg[0];
            operation.op = operation.op == NEON_FMLA ? NEON_FMLS : NEON_FMLA;
        }
    }
    return emit_operation(selector, operation, 0);
}

static Reg select_reduction(Selector *selector, const IrInstr *instr) {
    Lanes lanes = lanes_of(type_of(selector, instr->arg[0]));
    Reg vector = reg_of(selector, instr->arg[0]);
    if (instr->aux != IR_FADD)
        return emit_across(selector, reducing_opcodes[instr->aux], lanes, vector);
    for (unsigned left = lanes.size / lanes.lane; left > 1; left /= 2)
        vector = emit_neon(selector, NEON_FADDP, lanes, vector, vector, 0);
    return vector;
}

static Reg select_plain(Selector *selector, const IrInstr *instr, Lanes lanes) {
    const IrInstr *operand = instr_of(selector, instr->arg[0]);
    NeonOperation operation = operation_of(plain_opcodes[instr->op], lanes, instr->arg[0], instr->arg[1], NO_VALUE);
    if (instr->op == IR_FROUND) // The rows are in the order of FloatRounding.
        operation.op += instr->aux;
    else if (instr->op == IR_ABS && covers(selector, instr->arg[0], IR_SUB))
        match_long(selector, operand, NEON_SABDL, &operation);
    else if (instr->op == IR_FABS && covers(selector, instr->arg[0], IR_FSUB))
        operation = operation_of(NEON_FABD, lanes, operand->arg[0], operand->arg[1], NO_VALUE);
    return emit_operation(selector, operation, 0);
}

static Reg select_on_bytes(Selector *selector, const IrInstr *instr, Lanes lanes) {
    A64Opcode op = instr->op == IR_NOT        ? NEON_MVN
                   : instr->op == IR_POPCOUNT ? NEON_CNT
                                              : NEON_REV16 + floor_log2(lanes.lane) - 1;
    Reg bytes = emit_on_values(selector, op, bytes_of(lanes), instr->arg[0], NO_VALUE);
    return op == NEON_CNT ? emit_pair_sums(selector, bytes, bytes_of(lanes), lanes.lane, true, 0) : bytes;
}

static Reg select_mask(Selector *selector, const IrInstr *instr, Lanes lanes) {
    bool is_float = ir_is_float(ir_element_type(type_of(selector, instr->arg[0])));
    return (is_float ? emit_float_mask : emit_integer_mask)(selector, instr->aux, lanes, instr->arg[0], instr->arg[1]);
}

static Reg select_blend(Selector *selector, const IrInstr *instr, Lanes lanes) {
    return emit_bit_select(selector, lanes, instr->arg[0], instr->arg[1], instr->third);
}

static Reg select_operation(Selector *selector, const IrInstr *instr) {
    // clang-format off
    static Reg (*const patterns[IR_OP_COUNT])(Selector *, const IrInstr *, Lanes) = {
        [IR_ADD] = select_sum, [IR_SUB] = select_sum, [IR_MUL] = select_product, [IR_FMA] = select_fused,
        [IR_SMULH] = select_high_product, [IR_UMULH] = select_high_product,
        [IR_AND] = select_logic, [IR_OR] = select_logic, [IR_XOR] = select_logic,
        [IR_SHL] = select_shift, [IR_LSHR] = select_shift, [IR_ASHR] = select_shift,
        [IR_ROTL] = select_rotation, [IR_ROTR] = select_rotation,
        [IR_NOT] = select_on_bytes, [IR_POPCOUNT] = select_on_bytes, [IR_BSWAP] = select_on_bytes,
        [IR_ZEXT] = select_resizing, [IR_SEXT] = select_resizing, [IR_TRUNC] = select_resizing,
        [IR_NARROW] = select_resizing, [IR_FCONVERT] = select_resizing,
        [IR_MASK] = select_mask, [IR_BLEND] = select_blend,
    };
    // clang-format on
    if (instr->op >= IR_SPLAT && instr->op <= IR_SHUFFLE)
        return select_lane_move(selector, instr);
    if (instr->op == IR_REDUCE)
        return select_reduction(selector, instr);
    if (instr->op >= IR_SDOT)
        return select_group_sums(selector, instr, 0);
    return (patterns[instr->op] ? patterns[instr->op] : select_plain)(selector, instr, lanes_of(instr->type));
}

void a64_select_vector(Selector *selector, const IrInstr *instr, Reg result) {
    deliver(selector, result, select_operation(selector, instr), instr->type);
}

static unsigned reduction_cost(const VectorOperation *operation) {
    A64Opcode op = reducing_opcodes[operation->aux];
    Lanes lanes = lanes_of(operation->a);
    bool is_native = op && ir_type_size(operation->a) >= 8 && (op == NEON_ADDV || neon_info(op)->vector & lanes.lane);
    return is_native ? 2 : 0;
}

static unsigned group_sums_cost(const CodeOptions *options, const VectorOperation *operation) {
    unsigned steps = floor_log2(lanes_of(operation->type).lane / lanes_of(operation->a).lane);
    if (operation->op == IR_USAD)
        return 1 + steps;
    return has_dot_instruction(options, operation->type, operation->a) ? 1
                                                                       : 1 + steps * lanes_of(operation->a).size / 8;
}

static unsigned mask_cost(const VectorOperation *operation) {
    bool is_float = ir_is_float(ir_element_type(operation->a));
    if (is_float && lanes_of(operation->a).lane < 4)
        return 0;
    return 1 + ((operation->aux & IR_NE) == IR_NE || operation->aux & IR_UNORDERED);
}

unsigned a64_vector_cost(const CodeOptions *options, const VectorOperation *operation) {
    enum { WIDE_PRODUCT_COST = 7 };
    unsigned lane = lanes_of(operation->type).lane;
    unsigned source_lane = lanes_of(operation->a).lane;
    bool changes_by_half = lane == 2 * source_lane || source_lane == 2 * lane;
    switch (operation->op) {
    case IR_BITCAST:
        return operation->type != IR_I128 && operation->a != IR_I128;
    case IR_MUL:
        return lane < 8 ? 1 : WIDE_PRODUCT_COST;
    case IR_SMULH:
    case IR_UMULH:
        return lane < 8 ? 3 : 0;
    case IR_ROTL:
    case IR_ROTR:
        return 2;
    case IR_POPCOUNT:
        return 1 + floor_log2(lane);
    case IR_BSWAP:
        return lane > 1;
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_NARROW:
        return changes_by_half;
    case IR_FCONVERT:
        return changes_by_half && MIN(ir_type_size(operation->type), ir_type_size(operation->a)) == 8;
    case IR_MASK:
        return mask_cost(operation);
    case IR_SHUFFLE:
        return shuffle_cost(operation);
    case IR_REDUCE:
        return reduction_cost(operation);
    default:
        break;
    }
    if (operation->op >= IR_SDOT && operation->op <= IR_USAD)
        return group_sums_cost(options, operation);
    if (plain_opcodes[operation->op])
        return lane == source_lane && neon_info(plain_opcodes[operation->op])->vector & lane;
    return (operation->op >= IR_AND && operation->op <= IR_NOT) ||
           (operation->op >= IR_BLEND && operation->op <= IR_CONCAT);
}
