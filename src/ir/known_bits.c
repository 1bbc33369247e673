#include "ir/known_bits.h"

// Each level may double the work, and deeper ones seldom add a bit.
enum { DEEPEST_LOOK = 4, WIDEST_PHI = 4 };

static KnownBits look(const IrFunction *function, Value value, unsigned depth);

static unsigned trailing_zeros(KnownBits known) {
    return ~known.zeros ? (unsigned)__builtin_ctzll(~known.zeros) : 64;
}

// How many low bits the value needs.
static unsigned width(KnownBits known, uint64_t mask) {
    uint64_t possible = ~known.zeros & mask;
    return possible ? floor_log2(possible) + 1 : 0;
}

static KnownBits between_bits(unsigned lowest, unsigned end) {
    return (KnownBits){low_mask(lowest) | ~low_mask(end), 0};
}

static KnownBits either(KnownBits a, KnownBits b) {
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones};
}

static KnownBits look_at_shift(const IrFunction *function, Value value, KnownBits a, unsigned bits) {
    IrOp op = ir_op(function, value);
    int64_t count;
    if (!ir_get_int(function, ir_arg(function, value, 1), &count) || (uint64_t)count >= bits) {
        if (op == IR_SHL)
            return between_bits(trailing_zeros(a), 64);
        return between_bits(0, width(a, low_mask(bits)));
    }
    if (op == IR_SHL)
        return (KnownBits){a.zeros << count | low_mask((unsigned)count), a.ones << count};
    if (op == IR_LSHR)
        return (KnownBits){a.zeros >> count | ~low_mask(bits - (unsigned)count), a.ones >> count};
    return (KnownBits){(uint64_t)(sign_extend(a.zeros, bits) >> count), (uint64_t)(sign_extend(a.ones, bits) >> count)};
}

static KnownBits look_at_binary(IrOp op, KnownBits a, KnownBits b, uint64_t mask) {
    switch (op) {
    case IR_AND:
        return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
    case IR_OR:
        return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
    case IR_XOR:
        return (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)};
    case IR_ADD:
        return between_bits(MIN(trailing_zeros(a), trailing_zeros(b)), MAX(width(a, mask), width(b, mask)) + 1);
    case IR_SUB:
        return between_bits(MIN(trailing_zeros(a), trailing_zeros(b)), 64);
    case IR_MUL:
        return between_bits(trailing_zeros(a) + trailing_zeros(b), width(a, mask) + width(b, mask));
    case IR_UDIV:
        return between_bits(0, width((KnownBits){~((~a.zeros & mask) / MAX(b.ones, 1)), 0}, mask));
    default:
        return between_bits(0, MIN(width(a, mask), width(b, mask)));
    }
}

static KnownBits look_at_conversion(const IrFunction *function, Value value, unsigned depth) {
    Value operand = ir_arg(function, value, 0);
    IrType from = ir_type_of(function, operand);
    if (!ir_is_word(from))
        return (KnownBits){0, 0};
    KnownBits a = look(function, operand, depth);
    unsigned bits = ir_type_bits(from);
    if (ir_op(function, value) == IR_SEXT)
        return (KnownBits){(uint64_t)sign_extend(a.zeros, bits), (uint64_t)sign_extend(a.ones, bits)};
    return (KnownBits){a.zeros | ~low_mask(bits), a.ones};
}

// A phi that is still being built has operands missing.
static KnownBits look_at_phi(const IrFunction *function, const IrInstr *phi, unsigned depth) {
    if (phi->count > WIDEST_PHI || phi->count == 0 || function->is_growing)
        return (KnownBits){0, 0};
    KnownBits known = {UINT64_MAX, UINT64_MAX};
    for (uint32_t i = 0; i < phi->count && (known.zeros | known.ones); i++)
        known = either(known, look(function, ir_resolve(function, phi->list[i]), MAX(depth, DEEPEST_LOOK - 1)));
    return known;
}

// The masks may have stray bits above the type's width.
static KnownBits look_inside(const IrFunction *function, Value value, unsigned depth) {
    const IrInstr *instr = ir_instr(function, value);
    unsigned bits = ir_type_bits(instr->type);
    switch (instr->op) {
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_UDIV:
    case IR_UREM:
        return look_at_binary(instr->op, look(function, ir_arg(function, value, 0), depth),
                              look(function, ir_arg(function, value, 1), depth), low_mask(bits));
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return look_at_shift(function, value, look(function, ir_arg(function, value, 0), depth), bits);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return look_at_conversion(function, value, depth);
    case IR_SELECT:
        return either(look(function, ir_arg(function, value, 1), depth),
                      look(function, ir_arg(function, value, 2), depth));
    case IR_PHI:
        return look_at_phi(function, instr, depth);
    case IR_CLZ:
    case IR_CTZ:
    case IR_POPCOUNT:
        return between_bits(0, floor_log2(bits) + 1);
    default:
        return between_bits(0, ir_gives_truth(instr->op) ? 1 : 64);
    }
}

static KnownBits look(const IrFunction *function, Value value, unsigned depth) {
    const IrInstr *instr = ir_instr(function, value);
    uint64_t mask = low_mask(ir_type_bits(instr->type));
    if (instr->op == IR_CONST)
        return (KnownBits){~instr->bits.low & mask, instr->bits.low & mask};
    if (depth >= DEEPEST_LOOK || instr->op == IR_LOAD)
        return (KnownBits){0, 0};
    KnownBits known = look_inside(function, value, depth + 1);
    return (KnownBits){known.zeros & mask, known.ones & mask};
}

KnownBits ir_known_bits(const IrFunction *function, Value value) {
    return look(function, ir_resolve(function, value), 0);
}

static bool is_test(const IrFunction *function, Value value, unsigned depth) {
    IrOp op = ir_op(function, value);
    if (op != IR_AND && op != IR_OR && op != IR_XOR)
        return ir_gives_truth(op);
    Value right = ir_arg(function, value, 1);
    return depth < DEEPEST_LOOK && is_test(function, ir_arg(function, value, 0), depth + 1) &&
           (ir_is_int(function, right, 1) || is_test(function, right, depth + 1));
}

bool ir_is_test(const IrFunction *function, Value value) {
    return is_test(function, value, 0);
}
