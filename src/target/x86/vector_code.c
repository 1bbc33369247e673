// Single vector instructions, their constants, and what can be told of their operands.
#include "target/x86/vector_code.h"

enum {
    // A function with more AVX values than this is likely to spill some in its loops, so aligning its frame pays.
    MOST_WIDE_VALUES_UNALIGNED = 48,
    DEEPEST_RANGE = 4,
};

VectorCode x86_vector_code(Selector *selector, unsigned size) {
    const IrFunction *function = selector->function;
    return (VectorCode){.selector = selector,
                        .features = function->options.features,
                        .word_size = ir_type_size(function->module->size_type),
                        .size = MAX(size, 16)};
}

Reg x86_new_lanes(VectorCode *code) {
    if (code->size == 32 && ++x86_selector(code->selector)->wide_count > MOST_WIDE_VALUES_UNALIGNED)
        code->selector->frame->stack_alignment = MAX(code->selector->frame->stack_alignment, 32);
    return new_reg(code->selector, float_class(code->size));
}

void x86_finish_lanes(VectorCode *code, Reg result, Lanes lanes) {
    Selector *selector = code->selector;
    if (code->has_failed)
        internal_error(selector->mir->context, "cannot select a vector %s",
                       ir_ops[op_of(selector, selector->root)].name);
    bool is_fresh = selector->pending.count > VEC_LAST(selector->root_starts) && !lanes.value &&
                    mir_is_def(VEC_LAST(selector->pending).operands[0]) &&
                    VEC_LAST(selector->pending).operands[0].reg == lanes.reg;
    if (is_fresh)
        VEC_LAST(selector->pending).operands[0].reg = result;
    else
        emit_copy(selector, result, x86_lanes_register(code, lanes));
}

// ---- Constants ----

static bool is_filled_with(const uint8_t *bytes, unsigned size, uint8_t byte) {
    return bytes[0] == byte && memcmp(bytes, bytes + 1, size - 1) == 0;
}

Reg x86_vector_constant(Selector *selector, const uint8_t *bytes, unsigned size) {
    enum { ZEROS_KEY = 1, ONES_KEY, FIRST_LITERAL_KEY };
    MirInstr definition = make(size >= 16 ? X86_MOVAPS : x86_sse_move(size), size);
    uint64_t key;
    if (is_filled_with(bytes, size, 0)) {
        key = ZEROS_KEY;
        definition = make(X86_ZERO_XMM, 16);
    } else if (is_filled_with(bytes, size, UINT8_MAX) &&
               (size < 32 || x86_has(&selector->function->options, X86_HAS_AVX2))) {
        key = ONES_KEY;
        definition = make(X86_ONES_XMM, MAX(size, 16));
    } else {
        const IrSymbol *literal = ir_literal(selector->function->module, bytes, size, size);
        key = FIRST_LITERAL_KEY + literal->index;
        definition.address = symbol_address(literal, 0, X86_PLAIN);
    }
    MapValue *known = map_slot(selector->mir->arena, &x86_selector(selector)->constants, key << 8 | size);
    if (!known->number)
        known->number = mir_new_constant(selector->mir, float_class(size), definition);
    selector->mir->virtuals.items[known->number].is_in_memory = definition.address.kind == MIR_AT_SYMBOL;
    return (Reg)known->number;
}

Lanes x86_constant_lanes(VectorCode *code, const uint8_t *bytes) {
    return (Lanes){.reg = code->selector ? x86_vector_constant(code->selector, bytes, code->size) : 0};
}

Lanes x86_repeated(VectorCode *code, uint64_t number, unsigned size) {
    uint8_t bytes[32];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(number >> i % size * 8);
    return x86_constant_lanes(code, bytes);
}

// A short constant is padded with zeros, so that an instruction can read it from memory.
Reg x86_lanes_register(VectorCode *code, Lanes lanes) {
    if (!lanes.value)
        return lanes.reg;
    Selector *selector = code->selector;
    uint8_t bytes[32] = {0};
    if (ir_is_vector(type_of(selector, lanes.value)) && ir_get_vector(selector->function, lanes.value, bytes))
        return x86_vector_constant(selector, bytes, MAX(size_of(selector, lanes.value), 16));
    return reg_of(selector, lanes.value);
}

// ---- Operands ----

static bool is_cast_of_vector(const Selector *selector, Value value) {
    return op_of(selector, value) == IR_BITCAST && ir_is_vector(type_of(selector, instr_of(selector, value)->arg[0]));
}

const IrInstr *x86_origin(const VectorCode *code, Lanes lanes) {
    static const IrInstr unknown = {IR_NOP};
    if (!lanes.value)
        return &unknown;
    const IrInstr *instr = instr_of(code->selector, lanes.value);
    return is_cast_of_vector(code->selector, lanes.value) ? instr_of(code->selector, instr->arg[0]) : instr;
}

const IrInstr *x86_covered(const VectorCode *code, Lanes lanes, IrOp op) {
    return lanes.value && covers(code->selector, lanes.value, op) ? instr_of(code->selector, lanes.value) : NULL;
}

bool x86_get_splat(const VectorCode *code, Lanes lanes, int64_t *number) {
    return lanes.value && ir_get_splat_int(code->selector->function, lanes.value, number);
}

bool x86_is_splat(const VectorCode *code, Lanes lanes, int64_t number) {
    int64_t actual;
    if (number == 0 && lanes.value)
        return is_positive_zero(code->selector, lanes.value);
    return x86_get_splat(code, lanes, &actual) && actual == number;
}

static unsigned unsigned_bits(const Selector *selector, Value value, unsigned bits, unsigned depth) {
    const IrInstr *instr = instr_of(selector, value);
    int64_t number;
    if (ir_get_splat_int(selector->function, value, &number))
        return number < 0 ? bits : floor_log2((uint64_t)number | 1) + 1;
    if (instr->op == IR_ZEXT)
        return 8 * lane_size(type_of(selector, instr->arg[0]));
    bool is_followed = instr->op == IR_AND || instr->op == IR_UMIN || instr->op == IR_LSHR || instr->op == IR_ADD ||
                       instr->op == IR_MUL || instr->op == IR_OR || instr->op == IR_XOR;
    if (!is_followed || depth == DEEPEST_RANGE)
        return bits;
    unsigned a = unsigned_bits(selector, instr->arg[0], bits, depth + 1);
    if (instr->op == IR_LSHR)
        return ir_get_int(selector->function, instr->arg[1], &number) ? a - (unsigned)MIN((uint64_t)number, a) : a;
    unsigned b = unsigned_bits(selector, instr->arg[1], bits, depth + 1);
    if (instr->op == IR_AND || instr->op == IR_UMIN)
        return MIN(a, b);
    return MIN(instr->op == IR_MUL ? a + b : MAX(a, b) + (instr->op == IR_ADD), bits);
}

static bool has_lanes_of(const VectorCode *code, Lanes lanes, unsigned bits) {
    return lanes.value && 8 * lane_size(type_of(code->selector, lanes.value)) == bits;
}

unsigned x86_unsigned_bits(const VectorCode *code, Lanes lanes, unsigned bits) {
    return has_lanes_of(code, lanes, bits) ? unsigned_bits(code->selector, lanes.value, bits, 0) : bits;
}

unsigned x86_signed_bits(const VectorCode *code, Lanes lanes, unsigned bits) {
    if (!has_lanes_of(code, lanes, bits))
        return bits;
    const IrInstr *instr = instr_of(code->selector, lanes.value);
    int64_t number;
    if (x86_get_splat(code, lanes, &number))
        return floor_log2((uint64_t)(number < 0 ? ~number : number) | 1) + 2;
    if (instr->op == IR_MASK)
        return 1;
    if (instr->op == IR_SEXT)
        return x86_signed_bits(code, lanes_of(instr->arg[0]), 8 * lane_size(type_of(code->selector, instr->arg[0])));
    if (instr->op == IR_ASHR && ir_get_int(code->selector->function, instr->arg[1], &number) && (uint64_t)number < bits)
        return bits - (unsigned)number;
    return MIN(x86_unsigned_bits(code, lanes, bits) + 1, bits);
}

// The load that an instruction can do itself to get `size` bytes of the value, which then begin at `offset`. Each user
// of a part of a load may read its own.
static const IrInstr *find_load(const VectorCode *code, Value value, unsigned size, int32_t *offset) {
    const Selector *selector = code->selector;
    if (!value || selector->values[value].reg || size > size_of(selector, value) ||
        (size >= 16 && !has(code, X86_HAS_AVX)))
        return NULL;
    while ((covers(selector, value, IR_BITCAST) || covers(selector, value, IR_CONCAT)) &&
           size <= size_of(selector, instr_of(selector, value)->arg[0]))
        value = instr_of(selector, value)->arg[0];
    const IrInstr *instr = instr_of(selector, value);
    *offset = 0;
    if (covers_load(selector, value))
        return instr;
    if (!covers(selector, value, IR_EXTRACT) || !has(code, X86_HAS_SSE4_1))
        return NULL;
    const IrInstr *load = instr_of(selector, instr->arg[0]);
    *offset = (int32_t)(instr->aux * lane_size(instr->type));
    bool is_fresh = selector->values[instr->arg[0]].epoch == selector->values[selector->root].epoch;
    return load->op == IR_LOAD && !load->flags && is_fresh ? load : NULL;
}

bool x86_is_in_memory(const VectorCode *code, Lanes lanes, unsigned size) {
    int32_t offset;
    return find_load(code, lanes.value, size, &offset);
}

// In a loop, a constant is better left to the allocator, which loads it once if there is room.
static bool take_constant(const Selector *selector, MirInstr *instr, Reg reg) {
    uint32_t number = selector->mir->virtuals.items[reg].constant;
    if (!number || x86_is_in_loop(selector))
        return false;
    const MirInstr *definition = &selector->mir->constants.items[number - 1];
    if (definition->address.kind != MIR_AT_SYMBOL || definition->op != X86_MOVAPS ||
        definition->size < x86_memory_size(instr))
        return false;
    instr->address = definition->address;
    return true;
}

void x86_set_lanes_source(VectorCode *code, MirInstr *instr, unsigned operand, Lanes source) {
    X86Form form = x86_instructions[instr->op].form;
    bool takes_memory = x86_accepts_memory(instr->op, 1) || form == X86_FORM_VEX_BLEND || form == X86_FORM_VEX_FUSED;
    int32_t offset;
    // The SHA instructions have no VEX encoding, so even with AVX they want their memory aligned.
    bool takes_load = takes_memory && !(x86_instructions[instr->op].properties & X86_NO_VEX);
    const IrInstr *load = takes_load ? find_load(code, source.value, x86_memory_size(instr), &offset) : NULL;
    if (load) {
        x86_set_address(code->selector, instr, load->arg[0], load->offset + offset);
        return;
    }
    Reg reg = x86_lanes_register(code, source);
    if (!takes_memory || !take_constant(code->selector, instr, reg))
        instr->operands[operand] = mir_use(reg);
}

// ---- Instructions ----

static Lanes emit_result(VectorCode *code, MirInstr instr) {
    emit(code->selector, instr);
    return (Lanes){.reg = instr.operands[0].reg};
}

Lanes x86_unary_by(VectorCode *code, X86Opcode op, Lanes a, unsigned immediate) {
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    MirInstr instr = make_def(op, code->size, x86_new_lanes(code));
    instr.immediate = immediate;
    if (x86_instructions[op].form == X86_FORM_SSE_SHIFT)
        instr.operands[0].role = MIR_TIED_DEF;
    x86_set_lanes_source(code, &instr, 1, a);
    return emit_result(code, instr);
}

Lanes x86_unary(VectorCode *code, X86Opcode op, Lanes a) {
    return x86_unary_by(code, op, a, 0);
}

Lanes x86_binary_by(VectorCode *code, X86Opcode op, Lanes a, Lanes b, unsigned immediate) {
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    // A scalar instruction takes the other lanes from `a`.
    const X86InstructionInfo *info = &x86_instructions[op];
    bool commutes = info->properties & X86_COMMUTES && info->memory_size == 16;
    if (commutes && x86_is_in_memory(code, a, code->size))
        SWAP(Lanes, a, b);
    Reg first = x86_lanes_register(code, a);
    MirInstr instr = make_tied(op, code->size, x86_new_lanes(code), first);
    instr.immediate = immediate;
    x86_set_lanes_source(code, &instr, 2, b);
    instr.flags = commutes && instr.operands[2].role ? MIR_COMMUTES : 0;
    return emit_result(code, instr);
}

Lanes x86_binary(VectorCode *code, X86Opcode op, Lanes a, Lanes b) {
    return x86_binary_by(code, op, a, b, 0);
}

static bool are_floats(const VectorCode *code, Lanes lanes) {
    return ir_is_float(ir_element_type(x86_origin(code, lanes)->type));
}

// Passing a result between the integer and the floating-point units takes a cycle.
Lanes x86_bitwise(VectorCode *code, X86Opcode op, Lanes a, Lanes b) {
    if ((code->size == 32 && !has(code, X86_HAS_AVX2)) || !has(code, X86_HAS_SSE2) || are_floats(code, a) ||
        are_floats(code, b))
        op = X86_ANDPS + 2 * (op - X86_PAND);
    return x86_binary(code, op, a, b);
}

Lanes x86_blend_bits(VectorCode *code, Lanes mask, Lanes if_set, Lanes if_clear) {
    Lanes kept = x86_bitwise(code, X86_PAND, mask, if_set);
    return x86_bitwise(code, X86_POR, kept, x86_bitwise(code, X86_PANDN, mask, if_clear));
}

Lanes x86_blend_by_signs(VectorCode *code, X86Opcode op, Lanes mask, Lanes if_set, Lanes if_clear) {
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    Reg signs = x86_lanes_register(code, mask);
    Reg first = x86_lanes_register(code, if_clear);
    if (has(code, X86_HAS_AVX)) {
        MirInstr blend = make_unary(op - X86_PBLENDVB + X86_VPBLENDVB, code->size, x86_new_lanes(code), first);
        blend.operands[2] = mir_use(signs);
        x86_set_lanes_source(code, &blend, 3, if_set);
        return emit_result(code, blend);
    }
    MirInstr blend = make_tied(op, 16, x86_new_lanes(code), first);
    x86_set_lanes_source(code, &blend, 2, if_set);
    blend.effects = mir_effects(code->selector->mir, reg_bit(X86_XMM0), 0);
    emit_copy(code->selector, X86_XMM0, signs);
    return emit_result(code, blend);
}

Lanes x86_high_half(VectorCode *code, Lanes whole, bool is_float) {
    code->cost++;
    if (!code->selector)
        return (Lanes){0};
    X86Opcode op = is_float || !has(code, X86_HAS_AVX2) ? X86_VEXTRACTF128 : X86_VEXTRACTI128;
    Reg source = x86_lanes_register(code, whole);
    MirInstr extract = make_unary(op, 32, new_reg(code->selector, CLASS_FLOAT128), source);
    extract.immediate = 1;
    return emit_result(code, extract);
}

Lanes x86_with_half(VectorCode *code, Lanes whole, unsigned which, Lanes half, bool is_float) {
    code->size = 32;
    return x86_binary_by(code, is_float || !has(code, X86_HAS_AVX2) ? X86_VINSERTF128 : X86_VINSERTI128, whole, half,
                         which);
}
