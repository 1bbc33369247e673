// Arithmetic on vectors of integers. x86 has each operation for only some widths of lane; the others are made of those.
#include "target/x86/vector_code.h"

// Immediates of PSHUFD.
enum { SWAP_NEIGHBOURS = 0xb1, ODD_TWICE = 0xf5, EVEN_FIRST = 0x08, ODD_FIRST = 0x0d };

// For lanes of 1, 2, 4 and 8 bytes.
static const uint16_t direct_opcodes[IR_OP_COUNT][4] = {
    [IR_ADD] = {X86_PADDB, X86_PADDW, X86_PADDD, X86_PADDQ},
    [IR_SUB] = {X86_PSUBB, X86_PSUBW, X86_PSUBD, X86_PSUBQ},
    [IR_SMULH] = {0, X86_PMULHW},
    [IR_UMULH] = {0, X86_PMULHUW},
    [IR_SMIN] = {X86_PMINSB, X86_PMINSW, X86_PMINSD},
    [IR_SMAX] = {X86_PMAXSB, X86_PMAXSW, X86_PMAXSD},
    [IR_UMIN] = {X86_PMINUB, X86_PMINUW, X86_PMINUD},
    [IR_UMAX] = {X86_PMAXUB, X86_PMAXUW, X86_PMAXUD},
    [IR_ABS] = {X86_PABSB, X86_PABSW, X86_PABSD},
    [IR_SADD_SAT] = {X86_PADDSB, X86_PADDSW},
    [IR_UADD_SAT] = {X86_PADDUSB, X86_PADDUSW},
    [IR_SSUB_SAT] = {X86_PSUBSB, X86_PSUBSW},
    [IR_USUB_SAT] = {X86_PSUBUSB, X86_PSUBUSW},
    [IR_UAVG] = {X86_PAVGB, X86_PAVGW},
};

// The one instruction for an operation, or 0. Those with three opcode bytes came after SSE2.
static X86Opcode direct_opcode(const VectorCode *code, IrOp op, unsigned size) {
    X86Opcode opcode = direct_opcodes[op][floor_log2(size)];
    bool is_later = x86_instructions[opcode].opcode >> 24;
    return !is_later || has(code, op == IR_ABS ? X86_HAS_SSSE3 : X86_HAS_SSE4_1) ? opcode : 0;
}

static Lanes add(VectorCode *code, unsigned size, Lanes a, Lanes b) {
    return x86_binary(code, for_lanes(X86_PADDB, size), a, b);
}

static Lanes subtract(VectorCode *code, unsigned size, Lanes a, Lanes b) {
    return x86_binary(code, for_lanes(X86_PSUBB, size), a, b);
}

static Lanes with_number(VectorCode *code, X86Opcode op, Lanes a, uint64_t number, unsigned size) {
    return x86_bitwise(code, op, a, x86_repeated(code, number, size));
}

static uint64_t sign_bit(unsigned size) {
    return (uint64_t)1 << (8 * size - 1);
}

// ---- Shifts ----

// Bytes are shifted as words. There is no arithmetic shift of 8 bytes.
static X86Opcode shift_opcode(IrOp op, unsigned size) {
    static const uint16_t opcodes[][3] = {
        {X86_PSLLW, X86_PSLLD, X86_PSLLQ}, {X86_PSRLW, X86_PSRLD, X86_PSRLQ}, {X86_PSRAW, X86_PSRAD, 0}};
    return opcodes[op - IR_SHL][floor_log2(MAX(size, 2)) - 1];
}

// After a logical shift, copies the old sign, which is now at `sign`, into the bits above it.
static Lanes restore_sign(VectorCode *code, unsigned size, Lanes shifted, Lanes sign) {
    return subtract(code, size, x86_bitwise(code, X86_PXOR, shifted, sign), sign);
}

Lanes x86_shift_lanes(VectorCode *code, IrOp op, unsigned size, Lanes a, unsigned count) {
    if (op == IR_SHL && count == 1)
        return add(code, size, a, a);
    if (op == IR_ASHR && size == 1 && count == 7)
        return x86_binary(code, X86_PCMPGTB, x86_repeated(code, 0, 1), a);
    if (op == IR_ASHR && size == 8 && count == 63)
        return x86_unary_by(code, X86_PSRAD, x86_unary_by(code, X86_PSHUFD, a, ODD_TWICE), 31);
    if (op == IR_ASHR && (size == 1 || size == 8)) {
        Lanes shifted = x86_shift_lanes(code, IR_LSHR, size, a, count);
        return restore_sign(code, size, shifted, x86_repeated(code, sign_bit(size) >> count, size));
    }
    Lanes shifted = x86_unary_by(code, shift_opcode(op, size), a, count);
    return size > 1 ? shifted : with_number(code, X86_PAND, shifted, op == IR_SHL ? 0xff << count : 0xff >> count, 1);
}

// `count` is in a vector register.
static Lanes shift_by_register(VectorCode *code, IrOp op, unsigned size, Lanes a, Lanes count) {
    if (op == IR_ASHR && (size == 1 || size == 8)) {
        Lanes sign = shift_by_register(code, IR_LSHR, size, x86_repeated(code, sign_bit(size), size), count);
        return restore_sign(code, size, shift_by_register(code, IR_LSHR, size, a, count), sign);
    }
    X86Opcode opcode = shift_opcode(op, size) - X86_PSRLW + X86_PSRLW_COUNT;
    if (size > 1)
        return x86_binary(code, opcode, a, count);
    Lanes low = x86_binary(code, opcode, with_number(code, X86_PAND, a, 0x00ff, 2), count);
    Lanes high = x86_binary(code, opcode, with_number(code, X86_PAND, a, 0xff00, 2), count);
    return x86_blend_bits(code, x86_repeated(code, 0x00ff, 2), low, high);
}

static Lanes shift_each(VectorCode *code, IrOp op, unsigned size, Lanes a, Lanes counts) {
    if (!has(code, X86_HAS_AVX2) || size < 4)
        return give_up(code);
    if (size == 4)
        return x86_binary(code, op == IR_SHL ? X86_VPSLLVD : op == IR_LSHR ? X86_VPSRLVD : X86_VPSRAVD, a, counts);
    Lanes shifted = x86_binary(code, op == IR_SHL ? X86_VPSLLVQ : X86_VPSRLVQ, a, counts);
    if (op != IR_ASHR)
        return shifted;
    return restore_sign(code, 8, shifted, x86_binary(code, X86_VPSRLVQ, x86_repeated(code, sign_bit(8), 8), counts));
}

// The cost model takes a count that it cannot see for a constant, as most are.
static bool get_count(const VectorCode *code, Lanes count, unsigned size, unsigned *number) {
    int64_t found = 3;
    bool is_constant = !code->selector || ir_get_int(code->selector->function, count.value, &found);
    *number = (unsigned)found & (8 * size - 1);
    return is_constant;
}

static Lanes shift(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes count) {
    unsigned size = lane_size(operation->type);
    unsigned number;
    if (ir_is_vector(operation->b))
        return shift_each(code, operation->op, size, a, count);
    if (get_count(code, count, size, &number))
        return x86_shift_lanes(code, operation->op, size, a, number);
    return shift_by_register(code, operation->op, size, a, x86_into_vector(code, IR_I32, count));
}

// Byte i of each lane comes from its byte first + step * i.
static Lanes move_bytes(VectorCode *code, IrType type, Lanes a, unsigned first, int step) {
    unsigned size = lane_size(type);
    uint8_t indices[32];
    for (unsigned i = 0; i < ir_type_size(type); i++)
        indices[i] = (uint8_t)(i / size * size + (first + (unsigned)step * i) % size);
    return x86_shuffle(code, ir_vector_type(IR_I8, ir_type_size(type)), a, a, indices);
}

static Lanes rotate_by_register(VectorCode *code, IrOp op, unsigned size, Lanes a, Lanes count) {
    unsigned whole = code->size;
    Lanes amount = x86_into_vector(code, IR_I32, count);
    code->size = 16;
    amount = with_number(code, X86_PAND, amount, 8 * size - 1, 8);
    Lanes rest = subtract(code, 8, x86_repeated(code, 8 * size, 8), amount);
    code->size = whole;
    Lanes left = shift_by_register(code, IR_SHL, size, a, op == IR_ROTL ? amount : rest);
    return x86_bitwise(code, X86_POR, left, shift_by_register(code, IR_LSHR, size, a, op == IR_ROTL ? rest : amount));
}

static Lanes rotate(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes count) {
    unsigned size = lane_size(operation->type);
    unsigned right;
    if (ir_is_vector(operation->b))
        return give_up(code);
    if (!get_count(code, count, size, &right))
        return rotate_by_register(code, operation->op, size, a, count);
    right = (operation->op == IR_ROTR ? right : -right) & (8 * size - 1);
    if (right % (has(code, X86_HAS_SSSE3) ? 8 : 16) == 0)
        return move_bytes(code, operation->type, a, right / 8, 1);
    Lanes low = x86_shift_lanes(code, IR_LSHR, size, a, right);
    return x86_bitwise(code, X86_POR, low, x86_shift_lanes(code, IR_SHL, size, a, 8 * size - right));
}

// ---- Products ----

static Lanes shifted_left(VectorCode *code, unsigned size, Lanes a, uint64_t power) {
    return power == 1 ? a : x86_shift_lanes(code, IR_SHL, size, a, floor_log2(power));
}

// A factor that is the sum or difference of two powers of two.
static bool multiply_by_shifts(VectorCode *code, unsigned size, Lanes a, Lanes b, Lanes *product) {
    int64_t factor;
    if (!x86_get_splat(code, b, &factor) || factor <= 1)
        return false;
    uint64_t lowest = (uint64_t)(factor & -factor);
    bool adds = is_power_of_two((uint64_t)factor - lowest);
    uint64_t other = adds ? (uint64_t)factor - lowest : (uint64_t)factor + lowest;
    if (!is_power_of_two(other) || (lowest > 1 && size == 4 && has(code, X86_HAS_SSE4_1)))
        return false;
    Lanes large = shifted_left(code, size, a, other);
    *product = (adds ? add : subtract)(code, size, large, shifted_left(code, size, a, lowest));
    return true;
}

// The even or the odd lanes of `size` bytes, extended over their neighbours.
static Lanes alternate_lanes(VectorCode *code, unsigned size, Lanes a, bool is_odd, bool is_signed) {
    if (!is_odd && !is_signed)
        return with_number(code, X86_PAND, a, low_mask(8 * size), 2 * size);
    if (!is_odd)
        a = x86_shift_lanes(code, IR_SHL, 2 * size, a, 8 * size);
    return x86_shift_lanes(code, is_signed ? IR_ASHR : IR_LSHR, 2 * size, a, 8 * size);
}

static Lanes multiply_bytes(VectorCode *code, Lanes a, Lanes b) {
    Lanes even = with_number(code, X86_PAND, x86_binary(code, X86_PMULLW, a, b), 0x00ff, 2);
    Lanes odd_of_a = x86_shift_lanes(code, IR_LSHR, 2, a, 8);
    Lanes odd = x86_binary(code, X86_PMULLW, odd_of_a, with_number(code, X86_PAND, b, 0xff00, 2));
    return x86_bitwise(code, X86_POR, even, odd);
}

static Lanes odd_words(VectorCode *code, Lanes a) {
    int64_t number;
    bool is_splat = x86_origin(code, a)->op == IR_SPLAT && lane_size(x86_origin(code, a)->type) == 4;
    return is_splat || x86_get_splat(code, a, &number) ? a : x86_unary_by(code, X86_PSHUFD, a, ODD_TWICE);
}

// The low or the high halves of the products of 32-bit lanes. `op` multiplies the even ones.
static Lanes multiply_in_pairs(VectorCode *code, X86Opcode op, Lanes a, Lanes b, bool wants_high) {
    Lanes even = x86_binary(code, op, a, b);
    Lanes odd_of_a = odd_words(code, a);
    Lanes odd = x86_binary(code, op, odd_of_a, odd_words(code, b));
    if (wants_high && has(code, X86_HAS_SSE4_1))
        return x86_binary_by(code, X86_PBLENDW, x86_unary_by(code, X86_PSHUFD, even, ODD_TWICE), odd, 0xcc);
    even = x86_unary_by(code, X86_PSHUFD, even, wants_high ? ODD_FIRST : EVEN_FIRST);
    return x86_binary(code, X86_PUNPCKLDQ, even,
                      x86_unary_by(code, X86_PSHUFD, odd, wants_high ? ODD_FIRST : EVEN_FIRST));
}

// PMADDWD multiplies 16-bit numbers in 32-bit lanes, if the high half of one of them is zero.
static Lanes multiply_32(VectorCode *code, Lanes a, Lanes b) {
    bool are_short = x86_signed_bits(code, a, 32) <= 16 && x86_signed_bits(code, b, 32) <= 16;
    if (are_short && (x86_unsigned_bits(code, a, 32) < 16 || x86_unsigned_bits(code, b, 32) < 16))
        return x86_binary(code, X86_PMADDWD, a, b);
    Lanes product;
    if (multiply_by_shifts(code, 4, a, b, &product))
        return product;
    if (are_short)
        return x86_binary(code, X86_PMADDWD, a, with_number(code, X86_PAND, b, 0xffff, 4));
    if (has(code, X86_HAS_SSE4_1))
        return x86_binary(code, X86_PMULLD, a, b);
    if (x86_unsigned_bits(code, b, 32) > 16 || x86_unsigned_bits(code, a, 32) > 16)
        return multiply_in_pairs(code, X86_PMULUDQ, a, b, false);
    Lanes high = x86_shift_lanes(code, IR_SHL, 4, x86_binary(code, X86_PMULHUW, a, b), 16);
    return x86_bitwise(code, X86_POR, high, x86_binary(code, X86_PMULLW, a, b));
}

static Lanes multiply_64(VectorCode *code, Lanes a, Lanes b) {
    if (has(code, X86_HAS_SSE4_1) && x86_signed_bits(code, a, 64) <= 32 && x86_signed_bits(code, b, 64) <= 32)
        return x86_binary(code, X86_PMULDQ, a, b);
    if (x86_unsigned_bits(code, a, 64) <= 32)
        SWAP(Lanes, a, b);
    if (x86_unsigned_bits(code, a, 64) <= 32)
        return x86_binary(code, X86_PMULUDQ, a, b);
    Lanes product;
    if (multiply_by_shifts(code, 8, a, b, &product))
        return product;
    product = x86_binary(code, X86_PMULUDQ, a, b);
    Lanes crossed = x86_binary(code, X86_PMULUDQ, x86_unary_by(code, X86_PSHUFD, a, ODD_TWICE), b);
    if (x86_unsigned_bits(code, b, 64) > 32)
        crossed = add(code, 8, crossed, x86_binary(code, X86_PMULUDQ, x86_unary_by(code, X86_PSHUFD, b, ODD_TWICE), a));
    return add(code, 8, product, x86_shift_lanes(code, IR_SHL, 8, crossed, 32));
}

static Lanes multiply(VectorCode *code, unsigned size, Lanes a, Lanes b) {
    Lanes product;
    if (size == 1)
        return multiply_by_shifts(code, 1, a, b, &product) ? product : multiply_bytes(code, a, b);
    return size == 2   ? x86_binary(code, X86_PMULLW, a, b)
           : size == 4 ? multiply_32(code, a, b)
                       : multiply_64(code, a, b);
}

// The products of the even or the odd bytes, each in 16 bits.
static Lanes byte_products(VectorCode *code, X86Opcode op, Lanes a, Lanes b, bool is_odd, bool is_signed) {
    Lanes first = alternate_lanes(code, 1, a, is_odd, is_signed);
    return x86_binary(code, op, first, alternate_lanes(code, 1, b, is_odd, is_signed));
}

// As an unsigned number, a negative factor is 2^32 too large, which adds the other factor to the high half.
static Lanes multiply_high(VectorCode *code, bool is_signed, unsigned size, Lanes a, Lanes b) {
    if (size == 1) {
        Lanes even = x86_shift_lanes(code, IR_LSHR, 2, byte_products(code, X86_PMULLW, a, b, false, is_signed), 8);
        Lanes odd = with_number(code, X86_PAND, byte_products(code, X86_PMULLW, a, b, true, is_signed), 0xff00, 2);
        return x86_bitwise(code, X86_POR, even, odd);
    }
    if (size == 8)
        return give_up(code);
    if (!is_signed || has(code, X86_HAS_SSE4_1))
        return multiply_in_pairs(code, is_signed ? X86_PMULDQ : X86_PMULUDQ, a, b, true);
    Lanes high = multiply_in_pairs(code, X86_PMULUDQ, a, b, true);
    high = subtract(code, 4, high, x86_bitwise(code, X86_PAND, x86_shift_lanes(code, IR_ASHR, 4, a, 31), b));
    int64_t factor;
    if (x86_get_splat(code, b, &factor))
        return factor < 0 ? subtract(code, 4, high, a) : high;
    return subtract(code, 4, high, x86_bitwise(code, X86_PAND, x86_shift_lanes(code, IR_ASHR, 4, b, 31), a));
}

static Lanes dot_product(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b) {
    unsigned from = lane_size(operation->a);
    unsigned to = lane_size(operation->type);
    bool is_signed = operation->op == IR_SDOT;
    if (from == 2 && to == 4 && is_signed)
        return x86_binary(code, X86_PMADDWD, a, b);
    if (from == 1 && to <= 4) {
        X86Opcode op = to == 2 ? X86_PMULLW : X86_PMADDWD;
        Lanes even = byte_products(code, op, a, b, false, is_signed);
        return add(code, to, even, byte_products(code, op, a, b, true, is_signed));
    }
    if (from != 4 || (is_signed && !has(code, X86_HAS_SSE4_1)))
        return give_up(code);
    X86Opcode op = is_signed ? X86_PMULDQ : X86_PMULUDQ;
    Lanes even = x86_binary(code, op, a, b);
    Lanes odd_of_a = odd_words(code, a);
    return add(code, 8, even, x86_binary(code, op, odd_of_a, odd_words(code, b)));
}

static Lanes sum_of_differences(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b) {
    unsigned to = lane_size(operation->type);
    if (lane_size(operation->a) != 1)
        return give_up(code);
    if (to == 8)
        return x86_binary(code, X86_PSADBW, a, b);
    Lanes excess = x86_binary(code, X86_PSUBUSB, a, b);
    Lanes distances = x86_bitwise(code, X86_POR, excess, x86_binary(code, X86_PSUBUSB, b, a));
    Lanes even = alternate_lanes(code, 1, distances, false, false);
    Lanes pairs = add(code, 2, even, alternate_lanes(code, 1, distances, true, false));
    return to == 2 ? pairs : x86_binary(code, X86_PMADDWD, pairs, x86_repeated(code, 1, 2));
}

// ---- Comparisons ----

static Lanes equal(VectorCode *code, unsigned size, Lanes a, Lanes b) {
    if (size < 8 || has(code, X86_HAS_SSE4_1))
        return x86_binary(code, for_lanes(X86_PCMPEQB, size), a, b);
    Lanes halves = x86_binary(code, X86_PCMPEQD, a, b);
    return x86_bitwise(code, X86_PAND, halves, x86_unary_by(code, X86_PSHUFD, halves, SWAP_NEIGHBOURS));
}

// Where the high halves are equal, that of b - a is all ones if the low half has borrowed.
static Lanes greater(VectorCode *code, unsigned size, Lanes a, Lanes b) {
    if (size < 8 || has(code, X86_HAS_SSE4_2))
        return x86_binary(code, for_lanes(X86_PCMPGTB, size), a, b);
    Lanes difference = subtract(code, 8, b, a);
    Lanes by_low = x86_bitwise(code, X86_PAND, difference, x86_binary(code, X86_PCMPEQD, a, b));
    Lanes either = x86_bitwise(code, X86_POR, by_low, x86_binary(code, X86_PCMPGTD, a, b));
    return x86_unary_by(code, X86_PSHUFD, either, ODD_TWICE);
}

static Lanes flip_signs(VectorCode *code, unsigned size, Lanes a) {
    int64_t number;
    if (x86_get_splat(code, a, &number))
        return x86_repeated(code, (uint64_t)number ^ sign_bit(size), size);
    return with_number(code, X86_PXOR, a, sign_bit(size), size);
}

static Lanes compare_either_way(VectorCode *code, IrCondition condition, unsigned size, Lanes a, Lanes b,
                                bool *is_inverted) {
    if (is_equality(condition)) {
        *is_inverted = condition == IR_NE;
        return equal(code, size, a, b);
    }
    if ((condition & IR_ORDERED) == IR_LT || (condition & IR_ORDERED) == IR_GE)
        SWAP(Lanes, a, b);
    // Now it is a > b, or else its opposite.
    *is_inverted = condition & IR_EQ;
    bool are_positive = MAX(x86_unsigned_bits(code, a, 8 * size), x86_unsigned_bits(code, b, 8 * size)) < 8 * size;
    if (!(condition & IR_UNSIGNED) || are_positive)
        return greater(code, size, a, b);
    X86Opcode minimum = direct_opcode(code, IR_UMIN, size);
    if (!minimum && size > 2) {
        Lanes flipped = flip_signs(code, size, a);
        return greater(code, size, flipped, flip_signs(code, size, b));
    }
    *is_inverted = !*is_inverted;
    if (minimum)
        return equal(code, size, x86_binary(code, minimum, a, b), a);
    Lanes excess = x86_binary(code, X86_PSUBUSW, a, b);
    return equal(code, size, excess, x86_repeated(code, 0, 1));
}

Lanes x86_compare_integers(VectorCode *code, IrCondition condition, unsigned size, Lanes a, Lanes b,
                           bool *is_inverted) {
    bool needs_inverting;
    Lanes mask = compare_either_way(code, condition, size, a, b, is_inverted ? is_inverted : &needs_inverting);
    return !is_inverted && needs_inverting ? with_number(code, X86_PXOR, mask, UINT8_MAX, 1) : mask;
}

static Lanes extreme(VectorCode *code, IrOp op, unsigned size, Lanes a, Lanes b) {
    bool is_minimum = op == IR_SMIN || op == IR_UMIN;
    if (size == 2) {
        Lanes excess = x86_binary(code, X86_PSUBUSW, a, b);
        return is_minimum ? subtract(code, 2, a, excess) : add(code, 2, excess, b);
    }
    if (op == IR_SMAX && x86_is_splat(code, b, 0))
        return x86_bitwise(code, X86_PAND, greater(code, size, a, b), a);
    bool is_inverted;
    Lanes mask = x86_compare_integers(code, op >= IR_UMIN ? IR_UGT : IR_GT, size, a, b, &is_inverted);
    if (is_minimum != is_inverted)
        SWAP(Lanes, a, b);
    return has(code, X86_HAS_SSE4_1) ? x86_blend_by_signs(code, X86_PBLENDVB, mask, a, b)
                                     : x86_blend_bits(code, mask, a, b);
}

static Lanes negate(VectorCode *code, unsigned size, Lanes a) {
    return subtract(code, size, x86_repeated(code, 0, 1), a);
}

static Lanes absolute(VectorCode *code, unsigned size, Lanes a) {
    if (size <= 2)
        return x86_binary(code, size == 1 ? X86_PMINUB : X86_PMAXSW, negate(code, size, a), a);
    return restore_sign(code, size, a, x86_shift_lanes(code, IR_ASHR, size, a, 8 * size - 1));
}

// Each nibble is looked up in a table, and the bytes of a lane are added.
static Lanes count_ones(VectorCode *code, unsigned size, Lanes a) {
    if (!has(code, X86_HAS_SSSE3))
        return give_up(code);
    uint8_t counts[32];
    for (unsigned i = 0; i < sizeof counts; i++)
        counts[i] = (uint8_t)__builtin_popcount(i % 16);
    Lanes table = x86_constant_lanes(code, counts);
    Lanes low = x86_binary(code, X86_PSHUFB, table, with_number(code, X86_PAND, a, 0x0f, 1));
    Lanes sums = add(code, 1, low, x86_binary(code, X86_PSHUFB, table, x86_shift_lanes(code, IR_LSHR, 1, a, 4)));
    if (size == 8)
        return x86_binary(code, X86_PSADBW, sums, x86_repeated(code, 0, 1));
    if (size > 1)
        sums = x86_binary(code, X86_PMADDUBSW, sums, x86_repeated(code, 1, 1));
    return size == 4 ? x86_binary(code, X86_PMADDWD, sums, x86_repeated(code, 1, 2)) : sums;
}

Lanes x86_compute_integers(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b) {
    IrOp op = operation->op;
    unsigned size = lane_size(operation->type);
    X86Opcode opcode = direct_opcode(code, op, size);
    if (opcode)
        return op == IR_ABS ? x86_unary(code, opcode, a) : x86_binary(code, opcode, a, b);
    switch (op) {
    case IR_MUL:
        return multiply(code, size, a, b);
    case IR_SMULH:
    case IR_UMULH:
        return multiply_high(code, op == IR_SMULH, size, a, b);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return shift(code, operation, a, b);
    case IR_ROTL:
    case IR_ROTR:
        return rotate(code, operation, a, b);
    case IR_NEG:
        return negate(code, size, a);
    case IR_BSWAP:
        return move_bytes(code, operation->type, a, size - 1, -1);
    case IR_POPCOUNT:
        return count_ones(code, size, a);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
        return extreme(code, op, size, a, b);
    case IR_ABS:
        return absolute(code, size, a);
    case IR_MASK:
        return x86_compare_integers(code, operation->aux, size, a, b, NULL);
    case IR_SDOT:
    case IR_UDOT:
        return dot_product(code, operation, a, b);
    case IR_USAD:
        return sum_of_differences(code, operation, a, b);
    default:
        return give_up(code);
    }
}
