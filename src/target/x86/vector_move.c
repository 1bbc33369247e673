// Moves scalars and short vectors into and out of vectors.
#include "target/x86/vector_code.h"

static bool is_float(IrType type) {
    return ir_is_float(ir_element_type(type));
}

// Clears the rest of the register.
static Lanes move_from_general(VectorCode *code, unsigned size, Lanes value) {
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    MirInstr move = make_def(X86_MOVD, MAX(size, 4), new_reg(code->selector, CLASS_FLOAT128));
    x86_set_lanes_source(code, &move, 1, value);
    emit(code->selector, move);
    return (Lanes){.reg = move.operands[0].reg};
}

Lanes x86_into_vector(VectorCode *code, IrType type, Lanes value) {
    if (!ir_is_word(type))
        return value;
    const IrInstr *origin = value.value ? instr_of(code->selector, value.value) : NULL;
    bool is_first_lane = origin && origin->op == IR_EXTRACT && origin->aux == 0 && type == IR_I64;
    return is_first_lane ? lanes_of(origin->arg[0]) : move_from_general(code, ir_type_size(type), value);
}

// Lanes from `first` on, repeated or moved down, of a register of 16 bytes.
static Lanes move_down(VectorCode *code, IrType type, Lanes a, unsigned offset) {
    if (offset == 0)
        return a;
    if (offset % 4)
        return x86_unary_by(code, X86_PSRLDQ, a, offset);
    unsigned order = offset == 4 ? 0x55 : offset == 8 ? 0xee : 0xff;
    if (!is_float(type))
        return x86_unary_by(code, X86_PSHUFD, a, order);
    return has(code, X86_HAS_AVX) ? x86_unary_by(code, X86_VPERMILPS, a, order)
                                  : x86_binary_by(code, X86_SHUFPS, a, a, order);
}

static Lanes move_to_general(VectorCode *code, X86Opcode op, unsigned size, Lanes a, unsigned lane) {
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    Reg source = x86_lanes_register(code, a);
    Reg result = new_reg(code->selector, integer_class(size));
    emit(code->selector, make_unary(op, MAX(size, 4), result, source))->immediate = lane;
    return (Lanes){.reg = result};
}

static Lanes extract_integer(VectorCode *code, IrType type, Lanes a, unsigned offset) {
    unsigned size = ir_type_size(type);
    if (offset && (size == 2 || has(code, X86_HAS_SSE4_1)))
        return move_to_general(code, for_lanes(X86_PEXTRB, size), size, a, offset / size);
    return move_to_general(code, X86_MOVD, size, move_down(code, type, a, offset), 0);
}

static Lanes extract(VectorCode *code, const VectorOperation *operation, Lanes a) {
    unsigned offset = operation->aux * lane_size(operation->type);
    if (offset >= 16)
        a = x86_high_half(code, a, is_float(operation->type));
    code->size = 16;
    return (ir_is_word(operation->type) ? extract_integer : move_down)(code, operation->type, a, offset % 16);
}

static Lanes broadcast(VectorCode *code, IrType element, Lanes scalar) {
    unsigned size = ir_type_size(element);
    X86Opcode op = for_lanes(X86_VPBROADCASTB, size);
    if ((is_float(element) && size >= 4) || !has(code, X86_HAS_AVX2))
        op = size == 4 ? X86_VBROADCASTSS : code->size == 32 ? X86_VBROADCASTSD : X86_MOVDDUP;
    return x86_unary(code, op, x86_is_in_memory(code, scalar, size) ? scalar : x86_into_vector(code, element, scalar));
}

static Lanes splat(VectorCode *code, IrType type, Lanes scalar) {
    IrType element = ir_element_type(type);
    unsigned size = ir_type_size(element);
    if (has(code, X86_HAS_AVX2) || (has(code, X86_HAS_AVX) && size >= 4 && x86_is_in_memory(code, scalar, size)))
        return broadcast(code, element, scalar);
    static const uint8_t first_lane[16] = {0};
    bool is_whole = code->size == 32;
    code->size = 16;
    Lanes low = x86_into_vector(code, element, scalar);
    low = x86_shuffle(code, is_whole ? ir_half_vector(type) : type, low, low, first_lane);
    return is_whole ? x86_with_half(code, low, 1, low, true) : low;
}

static bool can_insert(const VectorCode *code, IrType element) {
    return element == IR_I16 || (ir_is_word(element) && has(code, X86_HAS_SSE4_1));
}

static Lanes insert_in_half(VectorCode *code, IrType element, Lanes a, Lanes scalar, unsigned lane) {
    unsigned size = ir_type_size(element);
    if (can_insert(code, element))
        return x86_binary_by(code, for_lanes(X86_PINSRB, size), a, scalar, lane);
    Lanes moved = x86_into_vector(code, element, scalar);
    if (element == IR_F32 && has(code, X86_HAS_SSE4_1))
        return x86_binary_by(code, X86_INSERTPS, a, moved, lane << 4);
    uint8_t indices[16];
    for (unsigned i = 0; i < 16 / size; i++)
        indices[i] = (uint8_t)(i == lane ? 16 / size : i);
    return x86_shuffle(code, ir_vector_type(element, 16 / size), a, moved, indices);
}

static Lanes insert(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes scalar) {
    IrType element = ir_element_type(operation->type);
    unsigned in_half = 16 / ir_type_size(element);
    if (code->size == 16)
        return insert_in_half(code, element, a, scalar, operation->aux);
    unsigned which = operation->aux / in_half;
    Lanes half = which ? x86_high_half(code, a, is_float(element)) : a;
    code->size = 16;
    half = insert_in_half(code, element, half, scalar, operation->aux % in_half);
    return x86_with_half(code, a, which, half, is_float(element));
}

// Whether one move, or none, gives the value with zeros above it.
static bool pad_with_zeros(VectorCode *code, IrType type, Lanes low, Lanes *padded) {
    const IrInstr *pair = x86_covered(code, low, IR_CONCAT);
    if (pair && x86_is_splat(code, lanes_of(pair->arg[1]), 0) &&
        pad_with_zeros(code, ir_half_vector(type), lanes_of(pair->arg[0]), padded))
        return true;
    unsigned size = ir_type_size(type);
    unsigned whole = code->size;
    if (size < 4 || (size == 4 && !ir_is_word(type) && !x86_is_in_memory(code, low, 4)))
        return false;
    if (ir_is_word(type) || size == 4) {
        *padded = move_from_general(code, size, low);
    } else {
        code->size = 16;
        *padded = x86_unary(code, size == 8 ? X86_MOVQ : X86_MOVUPS, low);
        code->size = whole;
    }
    // The zeros are now part of what a spill must keep.
    code->selector->mir->virtuals.items[padded->reg].class = (uint8_t)float_class(whole);
    return true;
}

// Lists the scalars under a tree of concatenations that nothing else needs, if that is what the lanes are.
static bool list_scalars(const VectorCode *code, IrType type, Lanes lanes, Lanes *scalars) {
    const IrInstr *pair = x86_covered(code, lanes, IR_CONCAT);
    *scalars = lanes;
    if (!pair)
        return !ir_is_vector(type);
    IrType half = ir_half_vector(type);
    return list_scalars(code, half, lanes_of(pair->arg[0]), scalars) &&
           list_scalars(code, half, lanes_of(pair->arg[1]), scalars + ir_lane_count(half));
}

static bool insert_one_by_one(VectorCode *code, IrType half, Lanes low, Lanes high, Lanes *result) {
    IrType element = ir_element_type(half);
    unsigned count = ir_lane_count(half);
    Lanes scalars[16];
    if (!can_insert(code, element) || !list_scalars(code, half, low, scalars) ||
        !list_scalars(code, half, high, scalars + count))
        return false;
    *result = x86_into_vector(code, element, scalars[0]);
    for (unsigned lane = 1; lane < 2 * count; lane++)
        *result = insert_in_half(code, element, *result, scalars[lane], lane);
    return true;
}

static Lanes concatenate(VectorCode *code, IrType half, Lanes low, Lanes high) {
    unsigned size = ir_type_size(half);
    Lanes result;
    if (x86_origin(code, high)->op == IR_UNDEF)
        return x86_into_vector(code, half, low);
    if ((x86_is_splat(code, high, 0) && pad_with_zeros(code, half, low, &result)) ||
        x86_pack_halves(code, low, high, &result))
        return result;
    if (size == 16 && low.value == high.value && low.value && op_of(code->selector, low.value) == IR_LOAD &&
        x86_is_in_memory(code, low, 16))
        return x86_unary(code, X86_VBROADCASTF128, low);
    if (size == 16)
        return x86_with_half(code, low, 1, high, is_float(half));
    if (insert_one_by_one(code, half, low, high, &result))
        return result;
    low = x86_into_vector(code, half, low);
    if (size == 8 && x86_is_in_memory(code, high, 8))
        return x86_binary(code, X86_MOVHPS, low, high);
    high = x86_into_vector(code, half, high);
    if (is_float(half) && size >= 4)
        return x86_binary(code, size == 4 ? X86_UNPCKLPS : X86_MOVLHPS, low, high);
    return x86_binary(code, for_lanes(X86_PUNPCKLBW, size), low, high);
}

static Lanes cast(VectorCode *code, const VectorOperation *operation, Lanes a) {
    if (ir_is_word(operation->type))
        return extract_integer(code, operation->type, a, 0);
    return x86_into_vector(code, operation->a, a);
}

Lanes x86_move_lanes(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b) {
    const IrType types[] = {operation->type, operation->a, operation->b};
    for (unsigned i = 0; i < COUNT_OF(types); i++)
        if ((ir_is_integer(types[i]) && ir_type_size(types[i]) > code->word_size) || types[i] == IR_F80)
            return give_up(code);
    switch (operation->op) {
    case IR_SPLAT:
        return splat(code, operation->type, a);
    case IR_EXTRACT:
        return extract(code, operation, a);
    case IR_INSERT:
        return insert(code, operation, a, b);
    case IR_CONCAT:
        return concatenate(code, operation->a, a, b);
    default:
        return cast(code, operation, a);
    }
}
