// The fold rules' common form. A rule is a row in its operation's table: the shapes of the two operands, and a
// function.
//
// The contract: the function returns a value equal to the instruction's wherever that is defined, or NO_VALUE to let
// the next row try. If it declines, it has built nothing. What it builds is simpler or more canonical, so folding ends.
// Operands of a commutative operation are offered in both orders. tests/unit/fold_rules.c checks every row.
#pragma once

#include "ir/fold.h"
#include "ir/known_bits.h"

// An operand's shape is the operation that makes it, or one of these.
enum {
    ANY = IR_NOP,
    SAME = IR_FORWARD,  // The second operand is the first.
    BY_CONSTANT = 0x80, // Added to an operation: its own second operand is a constant.
};

// An operand, with its own operands resolved.
typedef struct {
    Value value;
    IrOp op;
    IrType type;
    unsigned flags;
    uint32_t aux;
    Value a, b, c;
    int64_t constant; // Its value if it is a constant word; else that of `b`, if that is one.
} FoldOperand;

typedef struct {
    IrBuilder *builder;
    IrFunction *function;
    IrOp op;
    IrType type;
    unsigned flags;
    IrCondition condition;
    unsigned bits; // The width of the first operand,
    uint64_t mask; // and a mask of that many bits.
    FoldOperand left, right;
    Value third;
} Fold;

typedef struct {
    uint8_t left, right;
    Value (*apply)(const Fold *fold);
} FoldRule;

// By operation; null if it has no rules. A table ends in a row with no function.
extern const FoldRule *const fold_rules[IR_OP_COUNT];

extern const FoldRule fold_add[], fold_sub[], fold_mul[], fold_neg[], fold_divide[], fold_remainder[], fold_ptradd[];
extern const FoldRule fold_and[], fold_or[], fold_xor[], fold_not[], fold_bswap[];
extern const FoldRule fold_shl[], fold_lshr[], fold_ashr[], fold_rotate[];
extern const FoldRule fold_zext[], fold_sext[], fold_trunc[], fold_bitcast[];
extern const FoldRule fold_cmp[], fold_select[];
extern const FoldRule fold_fadd[], fold_fsub[], fold_fmul[], fold_fdiv[], fold_fneg[], fold_fabs[], fold_fcmp[];
extern const FoldRule fold_to_float[], fold_to_integer[], fold_fconvert[];

// Runs one rule, if the instruction has its shape.
Value fold_with_rule(IrBuilder *builder, const IrInstr *instr, const FoldRule *rule);

// Rules that several operations share.
Value fold_to_left(const Fold *fold);
Value fold_to_zero(const Fold *fold);
Value fold_to_inner(const Fold *fold);             // op(op(x)) => x
Value fold_right_zero(const Fold *fold);           // x op 0 => x
Value fold_merge_constants(const Fold *fold);      // (x op c) op d => x op (c op d)
Value fold_into_constant_select(const Fold *fold); // (t ? c : d) op e => t ? (c op e) : (d op e)
Value fold_to_rotation(const Fold *fold);
Value fold_join_comparisons(const Fold *fold);
Value fold_join_patterns(const Fold *fold);
Value fold_join_alternatives(const Fold *fold);

static inline Value fold_int(const Fold *fold, uint64_t number) {
    return ir_int(fold->function, fold->type, (int64_t)number);
}

static inline Value fold_truth(const Fold *fold, bool holds) {
    return ir_int(fold->function, IR_TRUTH, holds);
}

static inline Value fold_build(const Fold *fold, IrOp op, Value a, Value b) {
    return ir_binary(fold->builder, op, a, b);
}

static inline Value fold_build_int(const Fold *fold, IrOp op, Value a, uint64_t b) {
    return ir_binary_int(fold->builder, op, a, (int64_t)b);
}

// The second operand, a constant, as an unsigned number.
static inline uint64_t fold_unsigned(const Fold *fold) {
    return (uint64_t)fold->right.constant & fold->mask;
}

// Rules that search the operands' history are not worth their time at -O0.
static inline bool fold_may_search(const Fold *fold) {
    return fold->function->options.level > 0;
}
