#include "ir/evaluate.h"
#include "ir/fold_rule.h"

const FoldRule *const fold_rules[IR_OP_COUNT] = {
    [IR_ADD] = fold_add,
    [IR_SUB] = fold_sub,
    [IR_MUL] = fold_mul,
    [IR_NEG] = fold_neg,
    [IR_SDIV] = fold_divide,
    [IR_UDIV] = fold_divide,
    [IR_SREM] = fold_remainder,
    [IR_UREM] = fold_remainder,
    [IR_PTRADD] = fold_ptradd,
    [IR_AND] = fold_and,
    [IR_OR] = fold_or,
    [IR_XOR] = fold_xor,
    [IR_NOT] = fold_not,
    [IR_BSWAP] = fold_bswap,
    [IR_SHL] = fold_shl,
    [IR_LSHR] = fold_lshr,
    [IR_ASHR] = fold_ashr,
    [IR_ROTL] = fold_rotate,
    [IR_ROTR] = fold_rotate,
    [IR_ZEXT] = fold_zext,
    [IR_SEXT] = fold_sext,
    [IR_TRUNC] = fold_trunc,
    [IR_BITCAST] = fold_bitcast,
    [IR_CMP] = fold_cmp,
    [IR_SELECT] = fold_select,
    [IR_FADD] = fold_fadd,
    [IR_FSUB] = fold_fsub,
    [IR_FMUL] = fold_fmul,
    [IR_FDIV] = fold_fdiv,
    [IR_FNEG] = fold_fneg,
    [IR_FABS] = fold_fabs,
    [IR_FCMP] = fold_fcmp,
    [IR_SITOF] = fold_to_float,
    [IR_UITOF] = fold_to_float,
    [IR_FTOSI] = fold_to_integer,
    [IR_FTOUI] = fold_to_integer,
    [IR_FCONVERT] = fold_fconvert,
};

static inline uint8_t shape_of(const IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    bool by_constant = ir_ops[instr->op].operand_count == 2 && ir_op(function, ir_arg(function, value, 1)) == IR_CONST;
    return instr->op | (by_constant ? BY_CONSTANT : 0);
}

static inline bool has_shape(uint8_t actual, uint8_t wanted) {
    return wanted == ANY || wanted == actual || (wanted | BY_CONSTANT) == actual;
}

static void describe_operand(const IrFunction *function, Value value, FoldOperand *operand) {
    const IrInstr *instr = ir_instr(function, value);
    unsigned count = ir_ops[instr->op].operand_count % OP_LIST;
    *operand = (FoldOperand){.value = value, .op = instr->op, .type = instr->type, .flags = instr->flags};
    operand->aux = instr->aux;
    operand->a = count > 0 ? ir_arg(function, value, 0) : NO_VALUE;
    operand->b = count > 1 ? ir_arg(function, value, 1) : NO_VALUE;
    operand->c = count > 2 ? ir_arg(function, value, 2) : NO_VALUE;
    ir_get_int(function, count ? operand->b : value, &operand->constant);
}

static void describe(IrBuilder *builder, const IrInstr *instr, Fold *fold) {
    fold->builder = builder;
    fold->function = builder->function;
    fold->op = instr->op;
    fold->type = instr->type;
    fold->flags = instr->flags;
    fold->condition = instr->aux;
    fold->third = instr->third;
    describe_operand(fold->function, instr->arg[0], &fold->left);
    describe_operand(fold->function, instr->arg[1], &fold->right);
    fold->bits = ir_type_bits(fold->left.type);
    fold->mask = low_mask(fold->bits);
}

// Tries the rows from `rules` up to `end` or the table's end.
static Value apply_rules(IrBuilder *builder, const IrInstr *instr, const FoldRule *rules, const FoldRule *end) {
    uint8_t left = shape_of(builder->function, instr->arg[0]);
    uint8_t right = shape_of(builder->function, instr->arg[1]);
    Fold fold;
    bool is_described = false;
    for (const FoldRule *rule = rules; rule != end && rule->apply; rule++) {
        if (!has_shape(left, rule->left) ||
            !(rule->right == SAME ? instr->arg[0] == instr->arg[1] : has_shape(right, rule->right)))
            continue;
        if (!is_described)
            describe(builder, instr, &fold);
        is_described = true;
        Value result = rule->apply(&fold);
        if (result)
            return result;
    }
    return NO_VALUE;
}

Value fold_with_rule(IrBuilder *builder, const IrInstr *instr, const FoldRule *rule) {
    return apply_rules(builder, instr, rule, rule + 1);
}

static bool is_comparison(const IrInstr *instr) {
    return instr->op == IR_CMP || instr->op == IR_FCMP;
}

static void swap_operands(IrInstr *instr) {
    SWAP(Value, instr->arg[0], instr->arg[1]);
    if (is_comparison(instr))
        instr->aux = ir_swap_condition(instr->aux);
}

// Constants come last, addresses before them, and other values in order of age, so that a + b and b + a are one value.
static uint32_t rank(const IrFunction *function, Value value) {
    IrOp op = ir_op(function, value);
    return op == IR_CONST ? UINT32_MAX : ir_op_is(op, OP_FLOATS) ? UINT32_MAX - 1 : value;
}

// Part of an undefined integer may be masked off and the rest used, so it is taken as zero rather than spread.
static void define_operands(IrFunction *function, IrInstr *instr) {
    IR_EACH_OPERAND (operand, instr) {
        IrType type = ir_type_of(function, *operand);
        if (ir_op(function, *operand) == IR_UNDEF && ir_type_bits(type) <= WIDE_BITS)
            *operand = ir_const(function, type, (Wide){0, 0});
    }
}

static Value evaluate(IrFunction *function, const IrInstr *instr) {
    const IrInstr *a = ir_instr(function, instr->arg[0]);
    const IrInstr *b = instr->arg[1] ? ir_instr(function, instr->arg[1]) : a;
    Wide result;
    if (a->op == IR_CONST && b->op == IR_CONST &&
        ir_evaluate(instr, a->type, a->bits, b->bits, &function->options, &result))
        return ir_const(function, instr->type, result);
    return NO_VALUE;
}

// The rules know constants of at most 64 bits. They are trusted with wider values only where none are involved.
static bool rules_apply(const IrFunction *function, const IrInstr *instr) {
    IrType type = ir_type_of(function, instr->arg[0]);
    return ir_is_word(type) || ir_is_float(type) || instr->op == IR_TRUNC || instr->op == IR_BITCAST;
}

Value ir_fold(IrBuilder *builder, IrInstr *instr) {
    IrFunction *function = builder->function;
    if (instr->op == IR_LOAD || instr->op == IR_STORE)
        ir_fold_address(function, instr);
    if (instr->op < IR_ADD || instr->op > IR_USAD)
        return NO_VALUE;
    if (UNLIKELY(instr->op > IR_FCONVERT || ir_is_vector(instr->type)))
        return ir_fold_vector(builder, instr);
    if (ir_may_contain(function, IR_UNDEF) && instr->op != IR_SELECT)
        define_operands(function, instr);
    Value result = evaluate(function, instr);
    if (result)
        return result;
    bool may_swap = ir_op_is(instr->op, OP_COMMUTES) || is_comparison(instr);
    if (may_swap && rank(function, instr->arg[0]) > rank(function, instr->arg[1]))
        swap_operands(instr);
    if (!fold_rules[instr->op] || !rules_apply(function, instr))
        return NO_VALUE;
    result = apply_rules(builder, instr, fold_rules[instr->op], NULL);
    if (result || !may_swap || ir_op(function, instr->arg[1]) == IR_CONST || function->options.level == 0)
        return result;
    IrInstr swapped = *instr;
    swap_operands(&swapped);
    return apply_rules(builder, &swapped, fold_rules[instr->op], NULL);
}

void ir_fold_address_slowly(IrFunction *function, IrInstr *access) {
    IrInstr address = *ir_instr(function, access->arg[0]);
    int64_t offset = address.address.offset;
    if (address.op == IR_PTRADD && !ir_get_int(function, ir_resolve(function, address.arg[1]), &offset))
        return;
    if (!fits_signed(offset, IR_OFFSET_BITS) || !fits_signed(offset + access->offset, IR_OFFSET_BITS))
        return;
    access->offset += (int32_t)offset;
    if (address.op == IR_PTRADD) {
        access->arg[0] = ir_resolve(function, address.arg[0]);
        ir_fold_address(function, access);
    } else {
        address.address.offset = 0;
        access->arg[0] = ir_floating(function, &address);
    }
}

Value ir_not_truth(IrBuilder *builder, Value truth) {
    return ir_binary_int(builder, IR_XOR, truth, 1);
}

bool ir_constant_successor(const IrFunction *function, const IrInstr *terminator, const IrCaseVec *switches,
                           uint32_t *successor) {
    if (terminator->op != IR_BRANCH && terminator->op != IR_SWITCH && terminator->op != IR_TABLE_JUMP)
        return false;
    Value tested = ir_resolve(function, terminator->arg[0]);
    int64_t number = 0;
    if (!ir_get_int(function, tested, &number) && ir_op(function, tested) != IR_UNDEF)
        return false;
    if (terminator->op == IR_BRANCH)
        *successor = number == 0;
    else
        *successor = ir_find_case(switches[terminator->aux].items, switches[terminator->aux].count, number, 0);
    return true;
}

Value fold_to_left(const Fold *fold) {
    return fold->left.value;
}

Value fold_to_zero(const Fold *fold) {
    return fold_int(fold, 0);
}

Value fold_to_inner(const Fold *fold) {
    return fold->left.a;
}

Value fold_right_zero(const Fold *fold) {
    return fold->right.constant == 0 ? fold->left.value : NO_VALUE;
}

Value fold_merge_constants(const Fold *fold) {
    // No-wrap flags survive if the merged constant itself does not wrap.
    int64_t exact = 0;
    bool wraps = fold->op == IR_ADD ? __builtin_add_overflow(fold->left.constant, fold->right.constant, &exact)
                                    : __builtin_mul_overflow(fold->left.constant, fold->right.constant, &exact);
    unsigned flags = wraps || !fits_signed(exact, fold->bits) ? 0 : fold->flags & fold->left.flags & IR_NO_SIGNED_WRAP;
    Value merged = fold_build(fold, fold->op, fold->left.b, fold->right.value);
    return ir_binary_flagged(fold->builder, fold->op, flags, fold->left.a, merged);
}

Value fold_into_constant_select(const Fold *fold) {
    if (ir_op(fold->function, fold->left.b) != IR_CONST || ir_op(fold->function, fold->left.c) != IR_CONST)
        return NO_VALUE;
    IrInstr arm = {
        .op = fold->op, .type = fold->type, .arg = {fold->left.b, fold->right.value}, .aux = fold->condition};
    Value if_true = ir_build(fold->builder, arm);
    arm.arg[0] = fold->left.c;
    return ir_select(fold->builder, fold->left.a, if_true, ir_build(fold->builder, arm));
}
