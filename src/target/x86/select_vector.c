// Selection of the IR's vector operations, and their costs.
#include "target/vector_costs.h"
#include "target/x86/vector_code.h"

// Whether the lanes are the complement of others; if so, they become those.
static bool take_complement(const VectorCode *code, Lanes *lanes) {
    const IrInstr *origin = x86_origin(code, *lanes);
    if (origin->op != IR_NOT || !ir_is_vector(origin->type) || !is_near(code->selector, lanes->value))
        return false;
    *lanes = lanes_of(origin->arg[0]);
    return true;
}

// Gives the mask or, if that is cheaper, its complement.
static Lanes take_mask(VectorCode *code, Lanes mask, bool *is_inverted) {
    const IrInstr *comparison = x86_covered(code, mask, IR_MASK);
    IrType compared = comparison ? type_of(code->selector, comparison->arg[0]) : IR_VOID;
    if (ir_is_integer(ir_element_type(compared)))
        return x86_compare_integers(code, comparison->aux, lane_size(compared), lanes_of(comparison->arg[0]),
                                    lanes_of(comparison->arg[1]), is_inverted);
    *is_inverted = take_complement(code, &mask);
    return mask;
}

static Lanes and_lanes(VectorCode *code, Lanes a, Lanes b) {
    bool is_inverted;
    if (x86_origin(code, b)->op == IR_NOT || x86_covered(code, b, IR_MASK))
        SWAP(Lanes, a, b);
    a = take_mask(code, a, &is_inverted);
    return x86_bitwise(code, is_inverted ? X86_PANDN : X86_PAND, a, b);
}

static Lanes blend(VectorCode *code, IrType type, const Lanes *operands) {
    bool is_float = ir_is_float(ir_element_type(type));
    Lanes result;
    if (is_float && lane_size(type) >= 4 && x86_blend_as_extreme(code, type, operands, &result))
        return result;
    bool is_inverted;
    Lanes mask = take_mask(code, operands[0], &is_inverted);
    Lanes if_set = operands[1 + is_inverted];
    Lanes if_clear = operands[2 - is_inverted];
    if (x86_is_splat(code, if_clear, 0))
        return x86_bitwise(code, X86_PAND, mask, if_set);
    if (x86_is_splat(code, if_set, 0))
        return x86_bitwise(code, X86_PANDN, mask, if_clear);
    if (x86_is_splat(code, if_set, -1))
        return x86_bitwise(code, X86_POR, mask, if_clear);
    bool has_bytes = code->size == 16 || has(code, X86_HAS_AVX2);
    if (has(code, X86_HAS_SSE4_1) && lane_size(type) >= 4 && (is_float || !has_bytes))
        return x86_blend_by_signs(code, X86_BLENDVPS, mask, if_set, if_clear);
    if (has(code, X86_HAS_SSE4_1) && has_bytes)
        return x86_blend_by_signs(code, X86_PBLENDVB, mask, if_set, if_clear);
    return x86_blend_bits(code, mask, if_set, if_clear);
}

// AVX computes only floats in whole registers.
static Lanes compute(VectorCode *code, const VectorOperation *operation, const Lanes *operands) {
    bool takes_floats = ir_is_float(ir_element_type(operation->a));
    bool has_floats = takes_floats || ir_is_float(ir_element_type(operation->type));
    if (!has_floats && code->size == 32 && !has(code, X86_HAS_AVX2))
        return give_up(code);
    if (ir_is_conversion(operation->op) || operation->op == IR_NARROW)
        return x86_convert_lanes(code, operation, operands[0]);
    if (!ir_is_vector(operation->type))
        return give_up(code);
    return takes_floats ? x86_compute_floats(code, operation, operands)
                        : x86_compute_integers(code, operation, operands[0], operands[1]);
}

static Lanes build(VectorCode *code, const VectorOperation *operation, const Lanes *operands) {
    Lanes a = operands[0], b = operands[1];
    switch (operation->op) {
    case IR_AND:
        return and_lanes(code, a, b);
    case IR_OR:
        return x86_bitwise(code, X86_POR, a, b);
    case IR_XOR:
        return x86_bitwise(code, X86_PXOR, a, b);
    case IR_NOT:
        return x86_bitwise(code, X86_PXOR, a, x86_repeated(code, UINT8_MAX, 1));
    case IR_BLEND:
        return blend(code, operation->type, operands);
    case IR_BITCAST:
    case IR_SPLAT:
    case IR_EXTRACT:
    case IR_INSERT:
    case IR_CONCAT:
        return x86_move_lanes(code, operation, a, b);
    case IR_SHUFFLE:
        return operation->indices ? x86_shuffle(code, operation->type, a, b, operation->indices) : give_up(code);
    default:
        return compute(code, operation, operands);
    }
}

static unsigned register_size_for(const VectorOperation *operation) {
    return MAX(MAX(ir_type_size(operation->type), ir_type_size(operation->a)), 16);
}

void x86_select_vector(Selector *selector, const IrInstr *instr, Reg result) {
    uint8_t indices[IR_MOST_LANES];
    VectorOperation operation = ir_describe_vector_operation(selector->function, instr, indices);
    VectorCode code = x86_vector_code(selector, register_size_for(&operation));
    Lanes operands[3] = {{0}};
    for (uint32_t i = 0; i < ir_operand_count(instr); i++)
        operands[i] = lanes_of(instr->operands[i]);
    uint8_t bytes[32];
    bool is_constant = instr->op == IR_CONCAT && ir_get_vector(selector->function, selector->root, bytes);
    x86_finish_lanes(&code, result,
                     is_constant ? x86_constant_lanes(&code, bytes) : build(&code, &operation, operands));
}

unsigned x86_vector_size(const CodeOptions *options) {
    return x86_has(options, X86_HAS_AVX) ? 32 : x86_has(options, X86_HAS_SSE2) ? 16 : 0;
}

unsigned x86_vector_cost(const CodeOptions *options, const VectorOperation *operation, unsigned word_size) {
    static const Lanes unknown[3];
    VectorCode code = {.features = options->features, .word_size = word_size, .size = register_size_for(operation)};
    build(&code, operation, unknown);
    return code.has_failed ? 0 : MAX(code.cost, 1);
}
