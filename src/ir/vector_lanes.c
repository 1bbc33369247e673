// What the lanewise operations mean, in terms of simpler ones and at last of scalars. Constants are folded, vectors
// legalized, and C's vectors of one lane lowered, all by these definitions.
#include "ir/vector.h"

static Value lane_binary(IrBuilder *builder, IrOp op, Value a, Value b) {
    return ir_lanewise(builder, (IrInstr){op, ir_type_of(builder->function, a), .arg = {a, b}});
}

static Value pick(IrBuilder *builder, IrCondition condition, Value a, Value b) {
    return ir_blend(builder, ir_mask(builder, condition, a, b), a, b);
}

// All ones in the negative lanes.
static Value spread_sign(IrBuilder *builder, Value value) {
    return ir_binary_int(builder, IR_ASHR, value,
                         ir_type_bits(ir_element_type(ir_type_of(builder->function, value))) - 1);
}

// A sum has overflowed if its sign differs from both operands'; a difference, if its sign and b's differ from a's.
static Value saturate_signed(IrBuilder *builder, IrOp op, Value a, Value b) {
    IrType type = ir_type_of(builder->function, a);
    Value wrapped = ir_binary(builder, op, a, b);
    Value changed = ir_binary(builder, IR_XOR, a, wrapped);
    Value other = ir_binary(builder, IR_XOR, b, op == IR_ADD ? wrapped : a);
    Value overflowed = spread_sign(builder, ir_binary(builder, IR_AND, changed, other));
    Value greatest = ir_splat_int(builder->function, type, (int64_t)low_mask(ir_type_bits(ir_element_type(type)) - 1));
    return ir_blend(builder, overflowed, ir_binary(builder, IR_XOR, spread_sign(builder, a), greatest), wrapped);
}

static Value narrow(IrBuilder *builder, IrType type, IrNarrowing kind, Value value) {
    IrFunction *function = builder->function;
    IrType wide = ir_type_of(function, value);
    int64_t greatest = (int64_t)low_mask(ir_type_bits(ir_element_type(type)) - (kind == IR_SIGNED_TO_SIGNED));
    int64_t least = kind == IR_SIGNED_TO_SIGNED ? ~greatest : 0;
    if (kind != IR_UNSIGNED_TO_UNSIGNED)
        value = lane_binary(builder, IR_SMAX, value, ir_splat_int(function, wide, least));
    IrOp clamp = kind == IR_UNSIGNED_TO_UNSIGNED ? IR_UMIN : IR_SMIN;
    return ir_convert(builder, IR_TRUNC, type,
                      lane_binary(builder, clamp, value, ir_splat_int(function, wide, greatest)));
}

// b ^ ((a ^ b) & mask)
static Value blend_bits(IrBuilder *builder, Value mask, Value a, Value b) {
    IrType type = ir_type_of(builder->function, a);
    IrType bits = ir_type_of(builder->function, mask);
    a = ir_convert(builder, IR_BITCAST, bits, a);
    b = ir_convert(builder, IR_BITCAST, bits, b);
    Value difference = ir_binary(builder, IR_AND, ir_binary(builder, IR_XOR, a, b), mask);
    return ir_convert(builder, IR_BITCAST, type, ir_binary(builder, IR_XOR, b, difference));
}

static Value compare_one_lane(IrBuilder *builder, const IrInstr *mask) {
    Value truth = ir_compare_flagged(builder, mask->aux, mask->flags, mask->arg[0], mask->arg[1]);
    return ir_unary(builder, IR_NEG, ir_resize(builder, mask->type, truth, false));
}

Value ir_expand_lanewise(IrBuilder *builder, const IrInstr *instr) {
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    switch (instr->op) {
    case IR_SMIN:
        return pick(builder, IR_LT, a, b);
    case IR_SMAX:
        return pick(builder, IR_GT, a, b);
    case IR_UMIN:
        return pick(builder, IR_ULT, a, b);
    case IR_UMAX:
        return pick(builder, IR_UGT, a, b);
    case IR_ABS: {
        Value sign = spread_sign(builder, a);
        return ir_binary(builder, IR_SUB, ir_binary(builder, IR_XOR, a, sign), sign);
    }
    case IR_SADD_SAT:
        return saturate_signed(builder, IR_ADD, a, b);
    case IR_SSUB_SAT:
        return saturate_signed(builder, IR_SUB, a, b);
    case IR_UADD_SAT:
        return ir_binary(builder, IR_ADD, a, lane_binary(builder, IR_UMIN, b, ir_unary(builder, IR_NOT, a)));
    case IR_USUB_SAT:
        return ir_binary(builder, IR_SUB, a, lane_binary(builder, IR_UMIN, a, b));
    case IR_UAVG: {
        Value half = ir_binary_int(builder, IR_LSHR, ir_binary(builder, IR_XOR, a, b), 1);
        return ir_binary(builder, IR_SUB, ir_binary(builder, IR_OR, a, b), half);
    }
    case IR_NARROW:
        return narrow(builder, instr->type, instr->aux, a);
    case IR_MASK:
        return ir_is_vector(instr->type) ? NO_VALUE : compare_one_lane(builder, instr);
    default:
        if (ir_is_vector(instr->type))
            return blend_bits(builder, a, b, instr->third);
        return ir_select(builder, ir_compare_int(builder, IR_NE, a, 0), b, instr->third);
    }
}

// Scalar instructions of these kinds take no integer narrower than IR_I32.
static bool needs_promotion(IrOp op) {
    return (op >= IR_SDIV && op <= IR_UMULH) || (op >= IR_CLZ && op <= IR_POPCOUNT) ||
           (op >= IR_SITOF && op <= IR_FTOUI);
}

static Value build_promoted(IrBuilder *builder, IrInstr instr) {
    IrOp op = instr.op;
    IrType type = instr.type;
    bool is_signed = op == IR_SDIV || op == IR_SREM || op == IR_SMULH || op == IR_SITOF;
    IR_EACH_OPERAND (operand, &instr)
        if (ir_type_of(builder->function, *operand) < IR_I32)
            *operand = ir_resize(builder, IR_I32, *operand, is_signed);
    if (type >= IR_I32)
        return ir_build(builder, instr);
    instr.type = IR_I32;
    instr.op = op == IR_SMULH || op == IR_UMULH ? IR_MUL : op;
    Value result = ir_build(builder, instr);
    if (instr.op != op)
        result = ir_binary_int(builder, IR_LSHR, result, ir_type_bits(type));
    if (op == IR_CLZ)
        result = ir_binary_int(builder, IR_SUB, result, 32 - (int64_t)ir_type_bits(type));
    return ir_convert(builder, IR_TRUNC, type, result);
}

Value ir_lanewise(IrBuilder *builder, IrInstr instr) {
    ir_resolve_operands(builder->function, &instr);
    if (ir_is_vector(instr.type))
        return ir_build(builder, instr);
    if (instr.op >= IR_SMIN)
        return ir_expand_lanewise(builder, &instr);
    if (ir_is_shift(instr.op))
        instr.arg[1] = ir_resize(builder, IR_I32, instr.arg[1], false);
    return needs_promotion(instr.op) ? build_promoted(builder, instr) : ir_build(builder, instr);
}
