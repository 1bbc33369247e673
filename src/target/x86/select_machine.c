// Selection of the instructions that intrinsics name. An instruction's form says what its operands are.
#include "target/x86/intrinsics.h"
#include "target/x86/vector_code.h"

// A gather's registers must differ from each other, and it clears its mask.
enum { GATHERED = X86_XMM0 + 7, GATHER_MASK = X86_XMM0 + 6, GATHER_INDEX = X86_XMM0 + 5 };

static VectorCode code_for(Selector *selector, const IrInstr *instr) {
    unsigned size = ir_type_size(instr->type);
    IR_EACH_OPERAND (operand, instr)
        size = MAX(size, size_of(selector, *operand));
    return x86_vector_code(selector, size);
}

static uint8_t immediate(const VectorCode *code, Value value) {
    return (uint8_t)required_immediate(code->selector, value);
}

static Reg register_of(VectorCode *code, Value value) {
    return x86_lanes_register(code, lanes_of(value));
}

// ---- Instructions that set the flags ----

// The string instructions also set `output`. With explicit lengths, the operands are a, its length, b, its length.
static void emit_comparison(Selector *selector, const IrInstr *instr, RegSet output) {
    VectorCode code = code_for(selector, instr);
    const Value *operands = ir_operands(instr);
    bool has_lengths = instr->op == IR_MACHINE_EFFECT;
    MirInstr compare = make(x86_opcode_of(instr->aux), code.size);
    compare.operands[0] = mir_use(register_of(&code, operands[0]));
    x86_set_lanes_source(&code, &compare, 1, lanes_of(operands[1 + has_lengths]));
    if (output) {
        compare.immediate = immediate(&code, operands[has_lengths ? 4 : 2]);
        compare.effects = mir_effects(selector->mir, has_lengths ? reg_bit(X86_RAX) | reg_bit(X86_RDX) : 0, output);
    }
    if (has_lengths) {
        Reg first = reg_of(selector, operands[1]);
        Reg second = reg_of(selector, operands[3]);
        emit_copy(selector, X86_RAX, first);
        emit_copy(selector, X86_RDX, second);
    }
    emit(selector, compare);
}

static RegSet string_output(X86Opcode op) {
    if (op < X86_PCMPESTRM || op > X86_PCMPISTRI)
        return 0;
    return reg_bit(op == X86_PCMPESTRM || op == X86_PCMPISTRM ? X86_XMM0 : X86_RCX);
}

bool x86_emit_machine_test(Selector *selector, Value value, X86Condition *condition) {
    const IrInstr *instr = instr_of(selector, value);
    if (!covers(selector, value, IR_MACHINE) || !x86_tests_condition(instr->aux))
        return false;
    emit_comparison(selector, instr, string_output(x86_opcode_of(instr->aux)));
    *condition = x86_tested_condition(instr->aux);
    return true;
}

static void select_comparison(Selector *selector, const IrInstr *instr, Reg result) {
    RegSet output = string_output(x86_opcode_of(instr->aux));
    if (!x86_tests_condition(instr->aux)) {
        emit_comparison(selector, instr, output);
        emit_copy(selector, result, first_reg(output));
        return;
    }
    Reg cleared = new_reg(selector, CLASS_INT32);
    emit(selector, make_def(X86_ZERO, 4, cleared));
    emit_comparison(selector, instr, output);
    emit(selector, make_tied(X86_SETCC, 1, result, cleared))->condition = x86_tested_condition(instr->aux);
}

// ---- Pure instructions ----

// A count above 255 shifts everything out, as 255 does.
static Lanes shift(VectorCode *code, X86Opcode op, Lanes a, Value count) {
    int64_t number;
    if (op == X86_PSRLDQ || op == X86_PSLLDQ)
        return x86_unary_by(code, op, a, immediate(code, count));
    if (ir_get_int(code->selector->function, count, &number))
        return x86_unary_by(code, op, a, (unsigned)MIN((uint64_t)number, UINT8_MAX));
    return x86_binary(code, op - X86_PSRLW + X86_PSRLW_COUNT, a, x86_into_vector(code, IR_I32, lanes_of(count)));
}

static Lanes with_third_in_xmm0(VectorCode *code, X86Opcode op, const Value *operands) {
    Reg first = register_of(code, operands[0]);
    MirInstr instr = make_tied(op, 16, x86_new_lanes(code), first);
    instr.operands[2] = mir_use(register_of(code, operands[1]));
    instr.effects = mir_effects(code->selector->mir, reg_bit(X86_XMM0), 0);
    emit_copy(code->selector, X86_XMM0, register_of(code, operands[2]));
    emit(code->selector, instr);
    return (Lanes){.reg = instr.operands[0].reg};
}

static Lanes compute_vector(VectorCode *code, X86Opcode op, const Value *operands) {
    X86Form form = x86_instructions[op].form;
    Lanes a = lanes_of(operands[0]), b = lanes_of(operands[1]);
    if (form == X86_FORM_SSE_SHIFT)
        return shift(code, op, a, operands[1]);
    if (op >= X86_PBLENDVB && op <= X86_BLENDVPD)
        return x86_blend_by_signs(code, op, lanes_of(operands[2]), b, a);
    if (op == X86_SHA256RNDS2)
        return with_third_in_xmm0(code, op, operands);
    // An operand that the instruction does not take is zero.
    if (x86_updates(op))
        return x86_binary_by(code, op, a, b, immediate(code, operands[2]));
    unsigned number = immediate(code, operands[1]);
    return (op == X86_VEXTRACTF128 || op == X86_VEXTRACTI128) && number % 2 == 0 ? a
                                                                                 : x86_unary_by(code, op, a, number);
}

static void select_on_general_registers(Selector *selector, X86Opcode op, const IrInstr *instr, Reg result) {
    X86Form form = x86_instructions[op].form;
    Value a = instr->arg[0], b = instr->arg[1];
    unsigned size = size_of(selector, form == X86_FORM_CRC ? b : a);
    if (form == X86_FORM_CRC)
        x86_emit_binary(selector, op, size, result, a, b);
    else if (form == X86_FORM_REG_RM)
        x86_emit_bit_scan(selector, op, size, result, a);
    else if (form == X86_FORM_BMI)
        x86_emit_bmi(selector, op, size, result, a, b);
    else
        x86_emit_bmi(selector, op, size, result, b, a);
}

void x86_select_machine(Selector *selector, const IrInstr *instr, Reg result) {
    X86Opcode op = x86_opcode_of(instr->aux);
    const X86InstructionInfo *info = &x86_instructions[op];
    VectorCode code = code_for(selector, instr);
    MirInstr machine;
    if (info->form < X86_FORM_SSE || info->form >= X86_FORM_CRC) {
        select_on_general_registers(selector, op, instr, result);
    } else if (!(info->properties & X86_SETS)) {
        select_comparison(selector, instr, result);
    } else if (info->form == X86_FORM_SSE_FROM_INT) {
        x86_emit_binary(selector, op, size_of(selector, instr->arg[1]), result, instr->arg[0], instr->arg[1]);
    } else if (info->form == X86_FORM_SSE_TO_INT) {
        machine = make_def(op, info->memory_size ? ir_type_size(instr->type) : code.size, result);
        x86_set_lanes_source(&code, &machine, 1, lanes_of(instr->arg[0]));
        emit(selector, machine);
    } else if (info->form == X86_FORM_VEX_FUSED) {
        machine = make_tied(op, code.size, result, register_of(&code, instr->arg[0]));
        machine.operands[2] = mir_use(register_of(&code, instr->arg[1]));
        x86_set_lanes_source(&code, &machine, 3, lanes_of(instr->third));
        emit(selector, machine);
    } else {
        x86_finish_lanes(&code, result, compute_vector(&code, op, instr->operands));
    }
}

// ---- Effects ----

// The operands are the old lanes, the base, the indices, the mask and the scale.
static void select_gather(VectorCode *code, X86Opcode op, const Value *operands, Reg result) {
    Selector *selector = code->selector;
    MirInstr gather = make_tied(op, code->size, GATHERED, GATHERED);
    gather.scale = immediate(code, operands[4]);
    if (!is_power_of_two(gather.scale) || gather.scale > 8)
        error_at(selector->mir->context, source_location(selector), "the scale of a gather must be 1, 2, 4 or 8");
    mir_set_base(&gather, reg_of(selector, operands[1]), 0);
    gather.operands[2] = mir_use(GATHER_MASK);
    gather.operands[MIR_INDEX] = mir_use(GATHER_INDEX);
    gather.effects = mir_effects(selector->mir, 0, reg_bit(GATHER_MASK));
    emit_copy(selector, GATHERED, register_of(code, operands[0]));
    emit_copy(selector, GATHER_INDEX, register_of(code, operands[2]));
    emit_copy(selector, GATHER_MASK, register_of(code, operands[3]));
    emit(selector, gather);
    emit_copy(selector, result, GATHERED);
}

// The operands are the bytes, the mask and the address.
static void select_masked_bytes(VectorCode *code, const Value *operands) {
    MirInstr store = make(X86_MASKMOVDQU, 16);
    for (unsigned i = 0; i < 2; i++)
        store.operands[i] = mir_use(register_of(code, operands[i]));
    store.effects = mir_effects(code->selector->mir, reg_bit(X86_RDI), 0);
    emit_copy(code->selector, X86_RDI, reg_of(code->selector, operands[2]));
    emit(code->selector, store);
}

// The address comes first, and then the registers that are read.
static void select_access(VectorCode *code, X86Opcode op, const IrInstr *instr, Reg result) {
    MirInstr access = make(op, code->size);
    if (result)
        access.operands[0] = mir_def(result);
    for (uint32_t i = 1; i < instr->count; i++)
        access.operands[i] = mir_use(register_of(code, instr->list[i]));
    if (instr->count)
        x86_set_address(code->selector, &access, instr->list[0], 0);
    if (op == X86_VZEROUPPER || op == X86_VZEROALL)
        access.effects = mir_effects(code->selector->mir, 0, code->selector->rules->caller_saved & X86_SSE_REGISTERS);
    emit(code->selector, access);
}

void x86_select_machine_effect(Selector *selector, const IrInstr *instr) {
    X86Opcode op = x86_opcode_of(instr->aux);
    VectorCode code = code_for(selector, instr);
    Reg result = instr->type ? reg_of(selector, selector->root) : 0;
    if (string_output(op))
        select_comparison(selector, instr, result);
    else if (x86_instructions[op].form == X86_FORM_VEX_GATHER)
        select_gather(&code, op, instr->list, result);
    else if (op == X86_MASKMOVDQU)
        select_masked_bytes(&code, instr->list);
    else
        select_access(&code, op, instr, result);
}
