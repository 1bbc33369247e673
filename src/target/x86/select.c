// Instruction selection for x86: constants, operands, and which file selects which operation.
#include "target/x86/select.h"

// Above this frequency a floating-point constant gets a register, which can be loaded once, outside the loop.
static const float loop_frequency = 1.5f;

Reg x86_integer_constant(Selector *selector, int64_t number, unsigned size) {
    bool is_short = size <= 4 || (uint64_t)number <= UINT32_MAX;
    MirInstr instr = make(X86_MOV, is_short ? 4 : 8);
    instr.immediate = is_short ? sign_extend((uint64_t)number, 32) : number;
    return mir_new_constant(selector->mir, integer_class(size), instr);
}

bool x86_is_in_loop(const Selector *selector) {
    return mir_block(selector->mir, selector->block)->frequency >= loop_frequency;
}

void x86_set_literal(Selector *selector, MirInstr *instr, const IrSymbol *literal) {
    (void)selector;
    instr->address = symbol_address(literal, 0, X86_PLAIN);
}

// Above 16 bytes, the bits repeat.
Reg x86_sse_constant(Selector *selector, Wide bits, unsigned size) {
    uint8_t bytes[32];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)((i & 8 ? bits.high : bits.low) >> i % 8 * 8);
    return x86_vector_constant(selector, bytes, MAX(size, 4));
}

// Nothing overwrites a parameter on the stack, so it can be read again at any time, as a constant can.
static Reg stack_parameter(Selector *selector, const IrInstr *param, MirAddress address) {
    MirInstr instr = is_passed_by_memory(selector, param) ? make(X86_LEA, 8) : x86_load_of(param->type);
    instr.address = address;
    return mir_new_constant(selector->mir, class_of(param->type), instr);
}

static Reg floating_value(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    MirAddress address;
    if (instr->op == IR_CONST && ir_is_word(instr->type))
        return x86_integer_constant(selector, (int64_t)instr->bits.low, register_size(instr->type));
    if (instr->op == IR_CONST)
        return x86_sse_constant(selector, instr->bits, ir_type_size(instr->type));
    if (get_incoming_address(selector, instr, &address))
        return stack_parameter(selector, instr, address);
    if (instr->op != IR_UNDEF)
        return x86_address_constant(selector, value);
    Reg reg = mir_new_constant(selector->mir, class_of(instr->type),
                               ir_is_word(instr->type) ? make(X86_MOV, 4) : make(X86_ZERO_XMM, 16));
    selector->mir->virtuals.items[reg].is_undefined = true;
    return reg;
}

void x86_set_source(Selector *selector, MirInstr *instr, unsigned operand, Value value, unsigned allowed) {
    const IrInstr *source = instr_of(selector, value);
    int64_t number;
    if (allowed & ALLOW_IMMEDIATE && get_immediate(selector, value, &number)) {
        instr->immediate = number;
        return;
    }
    unsigned width = x86_instructions[instr->op].memory_size ? x86_instructions[instr->op].memory_size : instr->size;
    if (allowed & ALLOW_MEMORY && width <= ir_type_size(source->type)) {
        if (covers_load(selector, value)) {
            x86_set_address(selector, instr, source->arg[0], source->offset);
            return;
        }
        if (source->op == IR_CONST && ir_is_float(source->type) && !wide_is_zero(source->bits) &&
            !x86_is_in_loop(selector)) {
            instr->address = literal_address(selector, source->bits, ir_type_size(source->type));
            return;
        }
    }
    instr->operands[operand] = mir_use(reg_of(selector, value));
}

void x86_emit_binary(Selector *selector, X86Opcode op, unsigned size, Reg result, Value a, Value b) {
    const X86InstructionInfo *info = &x86_instructions[op];
    bool commutes = info->properties & X86_COMMUTES;
    if (commutes && covers_load(selector, a) && !covers_load(selector, b) && op_of(selector, b) != IR_CONST)
        SWAP(Value, a, b);
    MirInstr instr = make_tied(op, size, result, reg_of(selector, a));
    x86_set_source(selector, &instr, 2, b, info->form == X86_FORM_ALU ? ALLOW_ANY : ALLOW_MEMORY);
    if (commutes && instr.operands[2].role)
        instr.flags = MIR_COMMUTES;
    emit(selector, instr);
}

// The entries of a table are the distances of its blocks from the table itself, so it needs no relocation.
static void select_table_jump(Selector *selector, const IrInstr *instr) {
    MirInstr lea = make(X86_LEA, 8);
    lea.address = (MirAddress){.anchor = instr->aux, .kind = MIR_AT_TABLE};
    Reg table = mir_new_constant(selector->mir, CLASS_INT64, lea);
    Reg distance = new_reg(selector, CLASS_INT64);
    MirInstr load = make_def(X86_MOVSL, 8, distance);
    mir_set_base(&load, table, 0);
    load.operands[MIR_INDEX] = mir_use(reg_of(selector, instr->arg[0]));
    load.scale = 4;
    emit(selector, load);
    Reg target = emit_with_register(selector, X86_ADD, 8, new_reg(selector, CLASS_INT64), distance, table);
    MirInstr *jump = emit(selector, make(MIR_TABLE_JUMP, 8));
    jump->operands[0] = mir_use(target);
}

static void select_branch(Selector *selector, Value condition) {
    unsigned holds = x86_emit_condition(selector, condition);
    emit(selector, make(MIR_BRANCH, 8))->condition = (uint8_t)holds;
}

static void select_indirect_jump(Selector *selector, Value target) {
    MirInstr jump = make(MIR_INDIRECT_JUMP, 8);
    x86_set_source(selector, &jump, 0, target, ALLOW_MEMORY);
    emit(selector, jump);
}

static void select_return_address(Selector *selector, Reg result) {
    emit(selector, make_def(X86_MOV, 8, result))->address = (MirAddress){.offset = -8, .kind = MIR_AT_INCOMING};
}

static void select_float(Selector *selector, const IrInstr *instr, Reg result) {
    if (ir_is_vector(instr->type) || ir_is_vector(type_of(selector, instr->arg[0])))
        x86_select_vector(selector, instr, result);
    else if (instr->type == IR_F80 || type_of(selector, instr->arg[0]) == IR_F80)
        x86_select_x87(selector, instr);
    else
        x86_select_sse(selector, instr, result);
}

// `sub` sets the flags as `cmp` does, and `xor` tells equality.
static bool subtracts_alike(const MirInstr *setter, const MirInstr *compare) {
    if (setter->operands[0].role != MIR_TIED_DEF || !setter->operands[2].role || setter->size != compare->size)
        return false;
    Reg a = setter->operands[1].reg;
    Reg b = setter->operands[2].reg;
    bool is_same = compare->operands[0].reg == a && compare->operands[1].reg == b;
    bool is_swapped = compare->operands[0].reg == b && compare->operands[1].reg == a;
    if ((compare->condition | 1) == X86_NE)
        return (setter->op == X86_SUB || setter->op == X86_XOR) && (is_same || is_swapped);
    return setter->op == X86_SUB && is_same;
}

static bool repeats_flags(const MirInstr *setter, const MirInstr *instr) {
    if ((x86_instructions[instr->op].properties & ~X86_COMPARES) || !x86_writes_flags(instr) || instr->address.kind)
        return false;
    if (setter->op == instr->op)
        return x86_instructions[instr->op].form != X86_FORM_UNARY && instr->op != MIR_ASM &&
               setter->size == instr->size && setter->immediate == instr->immediate &&
               memcmp(setter->operands, instr->operands, sizeof instr->operands) == 0;
    if (instr->op == X86_CMP)
        return subtracts_alike(setter, instr);
    Reg tested = instr->operands[0].reg;
    if (instr->op != X86_TEST || instr->operands[1].reg != tested || setter->op == MIR_ASM ||
        setter->operands[0].role != MIR_TIED_DEF || setter->operands[0].reg != tested)
        return false;
    bool tests_zero = (instr->condition | 1) == X86_NE;
    if (setter->size != instr->size && !(tests_zero && setter->size == 4 && instr->size == 8))
        return false;
    bool tests_result = tests_zero || (instr->condition | 1) == X86_NS;
    switch (setter->op) {
    case X86_AND:
    case X86_OR:
    case X86_XOR:
        return true;
    case X86_ADD:
    case X86_SUB:
    case X86_NEG:
        return tests_result || (setter->flags & X86_NEVER_OVERFLOWS && instr->condition >= X86_L);
    case X86_SHL:
    case X86_SHR:
    case X86_SAR:
        return tests_result && setter->immediate != 0;
    default:
        return false;
    }
}

static const SelectionRules rules = {
    .stack_pointer = X86_RSP,
    .frame_pointer = X86_RBP,
    .locals_pointer = X86_LOCALS_POINTER,
    .exception = X86_RAX,
    .caller_saved = X86_CALLER_SAVED,
    .move = X86_MOV,
    .trap = {X86_UD2},
    .integer_constant = x86_integer_constant,
    .floating_value = floating_value,
    .emit_extension = x86_emit_extension,
    .lay_out_arguments = x86_lay_out_arguments,
    .integers = &x86_integer_patterns,
    .memory = &x86_memory_patterns,
    .select_choice = x86_select_choice,
    .select_thread_address = x86_select_thread_address,
    .select_float = select_float,
    .select_call = x86_select_call,
    .select_asm = x86_select_asm,
    .select_va_start = x86_select_va_start,
    .select_return = x86_select_return,
    .select_table_jump = select_table_jump,
    .select_entry = x86_select_entry,
    .select_truth = x86_select_truth,
    .select_return_address = select_return_address,
    .select_branch = select_branch,
    .select_indirect_jump = select_indirect_jump,
    .writes_flags = x86_writes_flags,
    .repeats_flags = repeats_flags,
};

void x86_select(MirFunction *mir) {
    const IrFunction *function = mir->ir;
    X86Selector state = {.shared = new_selector(mir, &rules)};
    Selector *selector = &state.shared;
    const IrSignature *signature = ir_signature(function, function->signature);
    if (ir_returns_in_memory(signature))
        selector->result_address = new_reg(selector, CLASS_INT64);
    if (ir_may_contain(function, IR_VA_START))
        selector->save_area = mir_add_slot(mir, SYSV_SAVED_VECTORS_END, 16);
    select_function(selector);
    if (x86_may_use(selector, X86_HAS_AVX))
        x86_use_vex(mir);
}
