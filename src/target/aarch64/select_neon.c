// Emits NEON instructions, and finds the cheapest way to give each its sources.
#include "target/aarch64/select_neon.h"

static ValueClass result_class(A64Opcode op, Lanes lanes) {
    char letter = neon_shape(op)->operands[0];
    if (letter == 'g')
        return integer_class(lanes.size);
    return float_class(letter == 's' || letter == 'S' ? 8 : letter == 'w' ? 16 : lanes.size);
}

Reg emit_neon(Selector *selector, A64Opcode op, Lanes lanes, Reg a, Reg b, Reg c) {
    Reg result = new_reg(selector, result_class(op, lanes));
    MirInstr instr = {.op = op, .size = lanes.size, .scale = lanes.lane};
    instr.operands[0] = neon_info(op)->is_tied ? mir_tied_def(result) : mir_def(result);
    const Reg sources[] = {a, b, c};
    for (unsigned i = 0; i < COUNT_OF(sources) && sources[i]; i++)
        instr.operands[1 + i] = mir_use(sources[i]);
    emit(selector, instr);
    return result;
}

Reg emit_neon_immediate(Selector *selector, A64Opcode op, Lanes lanes, Reg a, Reg b, int64_t immediate) {
    Reg result = emit_neon(selector, op, lanes, a, b, 0);
    VEC_LAST(selector->pending).immediate = immediate;
    return result;
}

Reg emit_lane_to_general(Selector *selector, A64Opcode op, unsigned size, Reg vector, unsigned lane, unsigned index) {
    return emit_neon_immediate(selector, op, (Lanes){(uint8_t)size, (uint8_t)lane}, vector, 0, index);
}

Reg vector_reg(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    if (!ir_is_word(instr->type))
        return reg_of(selector, value);
    Lanes lanes = lanes_of(instr->type);
    if (instr->op == IR_CONST || instr->op == IR_UNDEF)
        return a64_float_constant(selector, (Wide){instr->bits.low & low_mask(8u * lanes.size), 0}, lanes.size);
    if (is_neon_intrinsic(instr) && covers(selector, value, IR_MACHINE))
        return emit_intrinsic(selector, instr);
    if (instr->op == IR_BITCAST && can_take_in(selector, value))
        return vector_reg(selector, instr->arg[0]);
    if (instr->op == IR_EXTRACT && can_take_in(selector, value)) {
        Reg whole = reg_of(selector, instr->arg[0]);
        return instr->aux ? emit_neon_immediate(selector, NEON_DUP, lanes, whole, 0, instr->aux) : whole;
    }
    Reg result = new_reg(selector, float_class(lanes.size));
    MirInstr move = make_def(A64_LDR, lanes.size, result);
    if (covers_load(selector, value))
        a64_set_address(selector, &move, instr->arg[0], instr->offset);
    else
        move = make_unary(A64_FMOV, MAX(lanes.size, 4), result, reg_of(selector, value));
    emit(selector, move);
    return result;
}

// If the value has one lane of a vector in all of its own, returns that vector, or a float that is the lane.
static Value repeated_lane(const Selector *selector, Value value, Lanes lanes, int64_t *index) {
    const IrInstr *instr = instr_of(selector, value);
    uint8_t indices[IR_MOST_LANES];
    if (lanes.lane < 2 || lanes_of(instr->type).lane != lanes.lane || !can_take_in(selector, value))
        return NO_VALUE;
    if (instr->op == IR_SPLAT) {
        const IrInstr *scalar = instr_of(selector, instr->arg[0]);
        *index = scalar->op == IR_EXTRACT ? scalar->aux : 0;
        return scalar->op == IR_EXTRACT ? scalar->arg[0] : ir_is_float(scalar->type) ? instr->arg[0] : NO_VALUE;
    }
    if (instr->op != IR_SHUFFLE || !ir_get_indices(selector->function, instr, indices))
        return NO_VALUE;
    unsigned count = ir_lane_count(instr->type);
    *index = indices[0] % count;
    return memcmp(indices, indices + 1, count - 1) == 0 ? instr->arg[indices[0] / count] : NO_VALUE;
}

static bool is_high_half(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    return instr->op == IR_EXTRACT && size_of(selector, value) == 8 && extracted_offset(instr) == 8;
}

// Whether a widening instruction can read all of its narrow sources from high halves. A constant is in both.
static bool reads_high_halves(const Selector *selector, const NeonOperation *operation, const char *letters) {
    bool has_half = false;
    for (unsigned i = 0; i < COUNT_OF(operation->sources) && operation->sources[i]; i++) {
        Value source = operation->sources[i];
        bool is_constant = op_of(selector, source) == IR_CONST && ir_is_vector(type_of(selector, source));
        if (letters[i] == 'v' && !is_high_half(selector, source) && !is_constant)
            return false;
        has_half |= letters[i] == 'v' && is_high_half(selector, source);
    }
    return has_half;
}

static Reg whole_register_of(Selector *selector, Value half) {
    return reg_of(selector, op_of(selector, half) == IR_CONST ? half : instr_of(selector, half)->arg[0]);
}

// Removes the last source if the instruction can read it as one lane of the value that is returned. All such
// instructions multiply, so either factor will do.
static Value take_element(const Selector *selector, NeonOperation *operation) {
    const NeonInfo *info = neon_info(operation->op);
    Value *factors = operation->sources + info->is_tied;
    for (unsigned side = 2; info->element_bits && side-- > 0;) {
        Value element = repeated_lane(selector, factors[side], operation->lanes, &operation->immediate);
        if (element) {
            factors[0] = factors[!side];
            factors[1] = NO_VALUE;
            return element;
        }
    }
    return NO_VALUE;
}

Reg emit_operation(Selector *selector, NeonOperation operation, Reg low) {
    const NeonInfo *info = neon_info(operation.op);
    const char *shape = neon_shape(operation.op)->operands;
    Lanes lanes = shape[0] == 'b' ? bytes_of(operation.lanes) : operation.lanes;
    bool is_scalar = lanes.size == lanes.lane;
    // With no scalar form, both lanes compute the same, so that neither raises an exception of its own.
    bool fills_lanes = is_scalar && !(info->scalar & lanes.lane) && shape[0] != 'w';
    Value element = is_scalar ? NO_VALUE : take_element(selector, &operation);
    const char *letters = shape + !info->is_tied;
    bool is_high = shape[0] == 'w' && lanes.size == 8 && reads_high_halves(selector, &operation, letters);
    if (fills_lanes)
        lanes.size = MAX(2 * lanes.lane, 8);
    if (is_high || low)
        lanes.size = 16;
    Reg regs[4] = {low};
    Reg *next = regs + (low != 0);
    for (unsigned i = 0; i < COUNT_OF(operation.sources) && operation.sources[i]; i++) {
        Value source = operation.sources[i];
        Reg reg = is_high && letters[i] == 'v' ? whole_register_of(selector, source) : vector_reg(selector, source);
        *next++ = fills_lanes ? emit_neon(selector, NEON_DUP, lanes, reg, 0, 0) : reg;
    }
    *next = element ? reg_of(selector, element) : 0;
    if (element && lanes.lane == 2)
        selector->mir->virtuals.items[*next].class = A64_CLASS_LOW_VECTOR;
    Reg result = emit_neon(selector, operation.op, lanes, regs[0], regs[1], regs[2]);
    MirInstr *instr = &VEC_LAST(selector->pending);
    instr->immediate = operation.immediate;
    instr->condition = element != NO_VALUE;
    if (low)
        instr->operands[0].role = MIR_TIED_DEF;
    return result;
}

Reg emit_across(Selector *selector, A64Opcode op, Lanes lanes, Reg vector) {
    static const uint16_t of_pairs[] = {NEON_ADDP,   NEON_SMAXP, NEON_UMAXP, NEON_SMINP,   NEON_UMINP,  NEON_SADDLP,
                                        NEON_UADDLP, NEON_FMAXP, NEON_FMINP, NEON_FMAXNMP, NEON_FMINNMP};
    if (lanes.size > 2 * lanes.lane)
        return emit_neon(selector, op, lanes, vector, 0, 0);
    op = of_pairs[op - NEON_ADDV];
    return emit_neon(selector, op, lanes, vector, neon_info(op)->shape == NEON_SHAPE_LONG_PAIRS ? 0 : vector, 0);
}

static bool dies_here(const Selector *selector, Value value) {
    return instr_of(selector, value)->block && covers(selector, value, op_of(selector, value));
}

// The three instructions differ in which source they overwrite.
Reg emit_bit_select(Selector *selector, Lanes lanes, Value mask, Value if_set, Value if_clear) {
    NeonOperation operation = {NEON_BSL, bytes_of(lanes), .sources = {mask, if_set, if_clear}};
    bool keeps_mask = !dies_here(selector, mask);
    if (dies_here(selector, if_clear) && (keeps_mask || op_of(selector, if_clear) == IR_PHI))
        operation = (NeonOperation){NEON_BIT, operation.lanes, .sources = {if_clear, if_set, mask}};
    else if (dies_here(selector, if_set) && (keeps_mask || op_of(selector, if_set) == IR_PHI))
        operation = (NeonOperation){NEON_BIF, operation.lanes, .sources = {if_set, if_clear, mask}};
    return emit_operation(selector, operation, 0);
}

void deliver(Selector *selector, Reg result, Reg reg, IrType type) {
    if (ir_is_word(type) && selector->mir->virtuals.items[reg].class >= CLASS_FLOAT32)
        reg = emit_lane_to_general(selector, NEON_UMOV, register_size(type), reg, ir_type_size(type), 0);
    bool has_emitted = selector->pending.count > VEC_LAST(selector->root_starts);
    MirOperand *last = has_emitted ? VEC_LAST(selector->pending).operands : NULL;
    if (last && mir_is_def(*last) && last->reg == reg)
        last->reg = result;
    else
        emit_copy(selector, result, reg);
}
