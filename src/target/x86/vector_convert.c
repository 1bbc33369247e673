// Conversions of vectors: lanes are widened by unpacking, and narrowed by packing two registers into one.
#include "target/x86/vector_code.h"

// Immediates of SHUFPS and VPERMQ.
enum { EVEN_OF_BOTH = 0x88, SWAP_MIDDLE = 0xd8 };

// Whether the lanes are the high half of a 16-byte vector; if so, gives that.
static bool is_high_half(const VectorCode *code, Lanes lanes, Lanes *whole) {
    const IrInstr *extract = x86_covered(code, lanes, IR_EXTRACT);
    if (!extract || extract->aux * lane_size(extract->type) != 8 || size_of(code->selector, extract->arg[0]) != 16)
        return false;
    *whole = lanes_of(extract->arg[0]);
    return true;
}

static Lanes extend(VectorCode *code, const VectorOperation *operation, Lanes a) {
    static const uint8_t first_rows[] = {0, X86_PMOVSXWD - X86_PMOVSXBW, X86_PMOVSXDQ - X86_PMOVSXBW};
    unsigned from = lane_size(operation->a);
    unsigned steps = floor_log2(lane_size(operation->type) / from);
    bool is_signed = operation->op == IR_SEXT;
    bool is_mask = x86_signed_bits(code, a, 8 * from) == 1;
    bool unpacks_high = steps == 1 && code->size == 16 && !x86_is_in_memory(code, a, 8) && is_high_half(code, a, &a);
    if (has(code, X86_HAS_SSE4_1) && !unpacks_high)
        return x86_unary(code, (is_signed ? X86_PMOVSXBW : X86_PMOVZXBW) + first_rows[floor_log2(from)] + steps - 1, a);
    if (steps > 1)
        return give_up(code);
    X86Opcode unpack = for_lanes(unpacks_high ? X86_PUNPCKHBW : X86_PUNPCKLBW, from);
    if (!is_signed)
        return x86_binary(code, unpack, a, x86_repeated(code, 0, 1));
    if (from == 4 && !is_mask)
        return x86_binary(code, unpack, a, x86_binary(code, X86_PCMPGTD, x86_repeated(code, 0, 1), a));
    Lanes doubled = x86_binary(code, unpack, a, a);
    return is_mask ? doubled : x86_shift_lanes(code, IR_ASHR, 2 * from, doubled, 8 * from);
}

// How lanes of `size` bytes are halved: each register is prepared, and then two are packed by one instruction.
typedef struct {
    enum { AS_THEY_ARE, CLEAR_HIGH_HALVES, EXTEND_LOW_HALVES, CLAMP } preparation;
    X86Opcode op;
    unsigned size;
} Packing;

static Packing plan_truncation(const VectorCode *code, unsigned size, Lanes a, Lanes b) {
    unsigned bits = 8 * size;
    X86Opcode unsigned_pack = size == 2 ? X86_PACKUSWB : has(code, X86_HAS_SSE4_1) ? X86_PACKUSDW : 0;
    if (size == 8)
        return (Packing){AS_THEY_ARE, X86_SHUFPS, size};
    if (MAX(x86_signed_bits(code, a, bits), x86_signed_bits(code, b, bits)) <= bits / 2)
        return (Packing){AS_THEY_ARE, size == 2 ? X86_PACKSSWB : X86_PACKSSDW, size};
    if (!unsigned_pack)
        return (Packing){EXTEND_LOW_HALVES, X86_PACKSSDW, size};
    bool fit = MAX(x86_unsigned_bits(code, a, bits), x86_unsigned_bits(code, b, bits)) <= bits / 2;
    return (Packing){fit ? AS_THEY_ARE : CLEAR_HIGH_HALVES, unsigned_pack, size};
}

// Its `op` is 0 if there is no way.
static Packing plan_packing(const VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b) {
    unsigned size = lane_size(operation->a);
    if (size != 2 * lane_size(operation->type))
        return (Packing){0};
    if (operation->op == IR_TRUNC)
        return plan_truncation(code, size, a, b);
    if (size == 8 || (size == 4 && operation->aux != IR_SIGNED_TO_SIGNED && !has(code, X86_HAS_SSE4_1)))
        return (Packing){0};
    X86Opcode op = (operation->aux == IR_SIGNED_TO_SIGNED ? X86_PACKSSWB : X86_PACKUSWB) + (size == 4);
    return (Packing){operation->aux == IR_UNSIGNED_TO_UNSIGNED ? CLAMP : AS_THEY_ARE, op, size};
}

static Lanes prepare(VectorCode *code, Packing packing, Lanes a) {
    IrType type = ir_vector_type(ir_integer_type(packing.size), code->size / packing.size);
    if (packing.preparation == AS_THEY_ARE)
        return a;
    if (packing.preparation == EXTEND_LOW_HALVES)
        return x86_shift_lanes(code, IR_ASHR, 4, x86_shift_lanes(code, IR_SHL, 4, a, 16), 16);
    Lanes greatest = x86_repeated(code, low_mask(4 * packing.size), packing.size);
    if (packing.preparation == CLEAR_HIGH_HALVES)
        return x86_bitwise(code, X86_PAND, a, greatest);
    return x86_compute_integers(code, &(VectorOperation){IR_UMIN, type, type, type, 0, NULL}, a, greatest);
}

static Lanes pack(VectorCode *code, Packing packing, Lanes low, Lanes high) {
    return x86_binary_by(code, packing.op, low, high, packing.op == X86_SHUFPS ? EVEN_OF_BOTH : 0);
}

// AVX packs each half of a register by itself.
bool x86_pack_halves(VectorCode *code, Lanes low, Lanes high, Lanes *result) {
    IrOp op = x86_origin(code, low)->op;
    const IrInstr *first = x86_covered(code, low, op);
    const IrInstr *second = x86_covered(code, high, op);
    if ((op != IR_TRUNC && op != IR_NARROW) || !first || !second || first->aux != second->aux)
        return false;
    VectorOperation operation = {op, first->type, type_of(code->selector, first->arg[0]), IR_VOID, first->aux, NULL};
    if (type_of(code->selector, second->arg[0]) != operation.a || ir_type_size(operation.a) != code->size)
        return false;
    Packing packing = plan_packing(code, &operation, lanes_of(first->arg[0]), lanes_of(second->arg[0]));
    if (!packing.op)
        return false;
    low = prepare(code, packing, lanes_of(first->arg[0]));
    *result = pack(code, packing, low, prepare(code, packing, lanes_of(second->arg[0])));
    if (code->size == 32)
        *result = x86_unary_by(code, X86_VPERMQ, *result, SWAP_MIDDLE);
    return true;
}

static Lanes truncate_by_shuffle(VectorCode *code, const VectorOperation *operation, Lanes a) {
    unsigned size = lane_size(operation->type);
    unsigned count = ir_type_size(operation->a) / size;
    uint8_t indices[16];
    for (unsigned i = 0; i < count; i++)
        indices[i] = (uint8_t)(i * (lane_size(operation->a) / size) % count);
    return x86_shuffle(code, ir_vector_type(ir_element_type(operation->type), count), a, a, indices);
}

static Lanes narrow(VectorCode *code, const VectorOperation *operation, Lanes a) {
    Packing packing = plan_packing(code, operation, a, a);
    bool can_shuffle = has(code, X86_HAS_SSSE3) || lane_size(operation->type) == 4;
    bool is_one_pack = packing.op && packing.op != X86_SHUFPS && packing.preparation == AS_THEY_ARE;
    if (operation->op == IR_TRUNC && code->size == 16 && can_shuffle && !is_one_pack)
        return truncate_by_shuffle(code, operation, a);
    if (!packing.op)
        return give_up(code);
    Lanes low = prepare(code, packing, a);
    Lanes high = code->size == 32 ? x86_high_half(code, low, false) : low;
    code->size = 16;
    return pack(code, packing, low, high);
}

// Both halves of each number convert exactly, so that their sum is rounded once.
static Lanes unsigned_to_floats(VectorCode *code, Lanes a) {
    enum { FLOAT_65536 = 0x47800000 };
    Lanes high = x86_unary(code, X86_CVTDQ2PS, x86_shift_lanes(code, IR_LSHR, 4, a, 16));
    high = x86_binary(code, X86_MULPS, high, x86_repeated(code, FLOAT_65536, 4));
    Lanes low = x86_unary(code, X86_CVTDQ2PS, x86_bitwise(code, X86_PAND, a, x86_repeated(code, UINT16_MAX, 4)));
    return x86_binary(code, X86_ADDPS, high, low);
}

// The integer becomes the low bits of 2^52.
static Lanes unsigned_to_doubles(VectorCode *code, const VectorOperation *operation, Lanes a) {
    const uint64_t two_to_the_52 = 0x4330000000000000;
    VectorOperation extension = {IR_ZEXT, ir_mask_type(operation->type), operation->a, IR_VOID, 0, NULL};
    Lanes bias = x86_repeated(code, two_to_the_52, 8);
    Lanes difference = x86_binary(code, X86_SUBPD, x86_bitwise(code, X86_POR, extend(code, &extension, a), bias), bias);
    // When rounding downward, zero would come out negative.
    return x86_binary(code, X86_ANDPD, difference, x86_repeated(code, INT64_MAX, 8));
}

static Lanes to_floats(VectorCode *code, const VectorOperation *operation, Lanes a) {
    IrType to = ir_element_type(operation->type);
    bool is_signed = operation->op == IR_SITOF;
    if (lane_size(operation->a) != 4 || to == IR_F16 || (!is_signed && code->size == 32 && !has(code, X86_HAS_AVX2)))
        return give_up(code);
    is_signed |= x86_unsigned_bits(code, a, 32) < 32;
    if (to == IR_F64)
        return is_signed ? x86_unary(code, X86_CVTDQ2PD, a) : unsigned_to_doubles(code, operation, a);
    a = x86_clean_floats(code, operation->a, a);
    return is_signed ? x86_unary(code, X86_CVTDQ2PS, a) : unsigned_to_floats(code, a);
}

static Lanes to_integers(VectorCode *code, const VectorOperation *operation, Lanes a) {
    IrType from = ir_element_type(operation->a);
    if (lane_size(operation->type) != 4 || from == IR_F16)
        return give_up(code);
    return x86_unary(code, from == IR_F32 ? X86_CVTTPS2DQ : X86_CVTTPD2DQ, x86_clean_floats(code, operation->a, a));
}

static Lanes between_floats(VectorCode *code, const VectorOperation *operation, Lanes a) {
    enum { AS_MXCSR_SAYS = 4 };
    IrType from = ir_element_type(operation->a);
    IrType to = ir_element_type(operation->type);
    if (from != IR_F16 && to != IR_F16)
        return x86_unary(code, to == IR_F64 ? X86_CVTPS2PD : X86_CVTPD2PS, a);
    if (!has(code, X86_HAS_F16C) || from == IR_F64 || to == IR_F64 || ir_lane_count(operation->type) < 4)
        return give_up(code);
    return to == IR_F32 ? x86_unary(code, X86_VCVTPH2PS, a) : x86_unary_by(code, X86_VCVTPS2PH, a, AS_MXCSR_SAYS);
}

Lanes x86_convert_lanes(VectorCode *code, const VectorOperation *operation, Lanes a) {
    switch (operation->op) {
    case IR_ZEXT:
    case IR_SEXT:
        return extend(code, operation, a);
    case IR_TRUNC:
    case IR_NARROW:
        return narrow(code, operation, a);
    case IR_SITOF:
    case IR_UITOF:
        return to_floats(code, operation, a);
    case IR_FTOSI:
        return to_integers(code, operation, a);
    case IR_FCONVERT:
        return between_floats(code, operation, a);
    default:
        return give_up(code);
    }
}
