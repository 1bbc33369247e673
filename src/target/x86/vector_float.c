// Arithmetic on vectors of floats, and fused multiplication, which scalars share.
#include "support/softfloat.h"
#include "target/x86/vector_code.h"

// The immediates of CMPPS. The last two need AVX.
enum { EQUAL, LESS, LESS_OR_EQUAL, UNORDERED, NOT = 4, EQUAL_OR_UNORDERED = 8, LESS_OR_GREATER = 12 };

// Loads and constants clear the lanes above two floats, and sums and products of zeros are zeros.
Lanes x86_clean_floats(VectorCode *code, IrType type, Lanes floats) {
    if (ir_type_size(type) >= 16 || !code->selector)
        return floats;
    IrOp op = op_of(code->selector, floats.value);
    if (op == IR_CONST || op == IR_LOAD || op == IR_FADD || op == IR_FSUB || op == IR_FMUL || op == IR_FMA)
        return floats;
    return x86_unary(code, X86_MOVQ, floats);
}

static Lanes arithmetic(VectorCode *code, X86Opcode for_float, IrType type, Lanes a, Lanes b) {
    a = x86_clean_floats(code, type, a);
    return x86_binary(code, for_floats(for_float, type), a, x86_clean_floats(code, type, b));
}

// Zero by zero would be invalid, so two floats are divided twice.
static Lanes divide(VectorCode *code, IrType type, Lanes a, Lanes b) {
    if (ir_type_size(type) < 16) {
        a = x86_binary(code, X86_MOVLHPS, a, a);
        b = x86_binary(code, X86_MOVLHPS, b, b);
    }
    return x86_binary(code, for_floats(X86_DIVPS, type), a, b);
}

static Lanes compare(VectorCode *code, IrCondition condition, IrType type, Lanes a, Lanes b) {
    static const uint8_t predicates[] = {[IR_LT] = LESS,
                                         [IR_EQ] = EQUAL,
                                         [IR_LE] = LESS_OR_EQUAL,
                                         [IR_NE] = LESS_OR_GREATER,
                                         [IR_ORDERED] = NOT | UNORDERED};
    bool is_inverted = condition & IR_UNORDERED;
    condition = is_inverted ? ir_invert_condition(IR_FCMP, condition) : condition;
    if (!condition)
        return x86_repeated(code, is_inverted ? UINT8_MAX : 0, 1);
    a = x86_clean_floats(code, type, a);
    b = x86_clean_floats(code, type, b);
    if ((condition & IR_NE) == IR_GT) {
        SWAP(Lanes, a, b);
        condition = ir_swap_condition(condition);
    }
    X86Opcode op = for_floats(X86_CMPPS, type);
    unsigned inversion = is_inverted ? NOT : 0;
    if (condition != IR_NE || has(code, X86_HAS_AVX))
        return x86_binary_by(code, op, a, b, predicates[condition] ^ inversion);
    Lanes differs = x86_binary_by(code, op, a, b, (NOT | EQUAL) ^ inversion);
    Lanes is_ordered = x86_binary_by(code, op, a, b, (NOT | UNORDERED) ^ inversion);
    return x86_binary(code, is_inverted ? X86_ORPS : X86_ANDPS, differs, is_ordered);
}

// MINPS is exactly a < b ? a : b, for NaNs and zeros too.
bool x86_blend_as_extreme(VectorCode *code, IrType type, const Lanes *operands, Lanes *result) {
    const IrInstr *mask = x86_origin(code, operands[0]);
    if (mask->op != IR_MASK || type_of(code->selector, mask->arg[0]) != type)
        return false;
    bool is_inverted = mask->aux & IR_UNORDERED;
    IrCondition condition = is_inverted ? ir_invert_condition(IR_FCMP, mask->aux) : mask->aux;
    const CodeOptions *options = &code->selector->function->options;
    if (options->finite_math && !options->signed_zeros && condition != IR_ORDERED)
        condition &= ~IR_EQ;
    Lanes if_true = operands[1 + is_inverted];
    Lanes if_false = operands[2 - is_inverted];
    bool is_straight = if_true.value == mask->arg[0] && if_false.value == mask->arg[1];
    bool is_crossed = if_true.value == mask->arg[1] && if_false.value == mask->arg[0];
    if ((condition != IR_LT && condition != IR_GT) || !(is_straight || is_crossed))
        return false;
    *result = arithmetic(code, (condition == IR_LT) == is_straight ? X86_MINPS : X86_MAXPS, type, if_true, if_false);
    return true;
}

static bool take_negation(const VectorCode *code, Lanes *lanes) {
    const IrInstr *negation = x86_covered(code, *lanes, IR_FNEG);
    if (negation)
        *lanes = lanes_of(negation->arg[0]);
    return negation;
}

// Whether the value's register is likely to be free after the root, as far as the users seen so far tell.
static bool dies_here(const VectorCode *code, Lanes lanes) {
    const Selector *selector = code->selector;
    const IrInstr *instr = instr_of(selector, lanes.value);
    if (instr->op == IR_PHI)
        return instr->block == selector->block && selector->values[lanes.value].uses == 1;
    return instr->block == selector->block && !selector->values[lanes.value].reg;
}

// Best is a register that is free afterward, and then one that has to be loaded anyway.
static unsigned overwrite_rank(const VectorCode *code, Lanes lanes, unsigned size) {
    return x86_is_in_memory(code, lanes, size) ? 1 : dies_here(code, lanes) ? 2 : 0;
}

// One of the three operands is overwritten, and one may be in memory.
static Reg emit_fused(Selector *selector, X86Opcode first_row, unsigned size, Reg result, const Value *values) {
    enum { ORDER_132, ORDER_213, ORDER_231 };
    VectorCode code = x86_vector_code(selector, size);
    Lanes a = lanes_of(values[0]), b = lanes_of(values[1]), addend = lanes_of(values[2]);
    if (overwrite_rank(&code, b, size) > overwrite_rank(&code, a, size))
        SWAP(Lanes, a, b);
    unsigned order = ORDER_231;
    if (overwrite_rank(&code, a, size) > overwrite_rank(&code, addend, size))
        order = x86_is_in_memory(&code, addend, size) ? ORDER_213 : ORDER_132;
    else if (x86_is_in_memory(&code, a, size))
        SWAP(Lanes, a, b);
    const Lanes orders[][3] = {
        [ORDER_132] = {a, addend, b}, [ORDER_213] = {a, b, addend}, [ORDER_231] = {addend, a, b}};
    MirInstr instr = make_tied(first_row + order, size, result, x86_lanes_register(&code, orders[order][0]));
    instr.operands[2] = mir_use(x86_lanes_register(&code, orders[order][1]));
    x86_set_lanes_source(&code, &instr, 3, orders[order][2]);
    emit(selector, instr);
    return result;
}

Reg x86_select_fused(Selector *selector, const IrInstr *instr, Reg result) {
    enum { ROWS_OF_TYPE = X86_VFMADD132SD - X86_VFMADD132SS, ROWS_OF_OPERATION = X86_VFMSUB132SS - X86_VFMADD132SS };
    VectorCode code = x86_vector_code(selector, ir_type_size(instr->type));
    Value values[3];
    bool negations[3];
    for (unsigned i = 0; i < 3; i++) {
        Lanes operand = lanes_of(instr->operands[i]);
        negations[i] = take_negation(&code, &operand);
        values[i] = operand.value;
    }
    unsigned operation = 2 * (negations[0] != negations[1]) + negations[2];
    unsigned type = 2 * ir_is_vector(instr->type) + (ir_element_type(instr->type) == IR_F64);
    return emit_fused(selector, X86_VFMADD132SS + operation * ROWS_OF_OPERATION + type * ROWS_OF_TYPE,
                      ir_type_size(instr->type), result, values);
}

static Lanes fuse(VectorCode *code, IrType type, const Lanes *operands) {
    if (!has(code, X86_HAS_FMA))
        return give_up(code);
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    Reg result = x86_new_lanes(code);
    if (ir_type_size(type) >= 16)
        return (Lanes){.reg = x86_select_fused(code->selector, instr_of(code->selector, code->selector->root), result)};
    Reg cleaned[3];
    for (unsigned i = 0; i < 3; i++)
        cleaned[i] = x86_lanes_register(code, x86_clean_floats(code, type, operands[i]));
    MirInstr *instr = emit(code->selector, make_tied(X86_VFMADD231PS, 16, result, cleaned[2]));
    instr->operands[2] = mir_use(cleaned[0]);
    instr->operands[3] = mir_use(cleaned[1]);
    return (Lanes){.reg = result};
}

unsigned x86_rounding_control(unsigned rounding) {
    enum { NEVER_INEXACT = 8 };
    static const uint8_t modes[] = {
        [ROUND_NEAREST_EVEN] = 0, [ROUND_DOWN] = 1, [ROUND_UP] = 2, [ROUND_TOWARD_ZERO] = 3};
    return modes[rounding] | NEVER_INEXACT;
}

Lanes x86_compute_floats(VectorCode *code, const VectorOperation *operation, const Lanes *operands) {
    IrType type = operation->a;
    unsigned size = lane_size(type);
    Lanes a = operands[0];
    if (size == 2)
        return give_up(code);
    switch (operation->op) {
    case IR_FADD:
        return arithmetic(code, X86_ADDPS, type, a, operands[1]);
    case IR_FSUB:
        return arithmetic(code, X86_SUBPS, type, a, operands[1]);
    case IR_FMUL:
        return arithmetic(code, X86_MULPS, type, a, operands[1]);
    case IR_FDIV:
        return divide(code, type, a, operands[1]);
    case IR_FNEG:
        return x86_binary(code, X86_XORPS, a, x86_repeated(code, ~low_mask(8 * size - 1), size));
    case IR_FABS:
        return x86_binary(code, X86_ANDPS, a, x86_repeated(code, low_mask(8 * size - 1), size));
    case IR_FSQRT:
        return x86_unary(code, for_floats(X86_SQRTPS, type), x86_clean_floats(code, type, a));
    case IR_FROUND:
        if (!has(code, X86_HAS_SSE4_1))
            return give_up(code);
        a = x86_clean_floats(code, type, a);
        return x86_unary_by(code, for_floats(X86_ROUNDPS, type), a, x86_rounding_control(operation->aux));
    case IR_FMA:
        return fuse(code, type, operands);
    case IR_MASK:
        return compare(code, operation->aux, type, a, operands[1]);
    default:
        return give_up(code);
    }
}
