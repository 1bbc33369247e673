// Instruction selection for x86: constants, operands, and which file selects which operation.
#include "target/x86/select.h"

#include "target/x86/arguments.h"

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

// Above 16 bytes, the bits repeat.
Reg x86_sse_constant(Selector *selector, Wide bits, unsigned size) {
    uint8_t bytes[32];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)((i & 8 ? bits.high : bits.low) >> i % 8 * 8);
    return x86_vector_constant(selector, bytes, MAX(size, 4));
}

static Reg stack_parameter(Selector *selector, const IrInstr *param, MirAddress address) {
    MirInstr instr =
        is_passed_by_memory(selector, param) ? make(X86_LEA, word_size(selector)) : x86_load_of(param->type);
    instr.address = address;
    Reg reg = mir_new_constant(selector->mir, class_of(param->type), instr);
    selector->mir->virtuals.items[reg].is_in_memory =
        instr.op != X86_LEA && ir_type_size(param->type) >= 4 && ir_type_size(param->type) <= 8;
    return reg;
}

static Reg constant(Selector *selector, const IrInstr *instr) {
    if (instr->op == IR_UNDEF)
        return mir_new_constant(selector->mir, class_of(instr->type),
                                ir_is_word(instr->type) ? make(X86_MOV, 4) : make(X86_ZERO_XMM, 16));
    if (ir_is_word(instr->type))
        return x86_integer_constant(selector, (int64_t)instr->bits.low, register_size(instr->type));
    return x86_sse_constant(selector, instr->bits, ir_type_size(instr->type));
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
        if (is_best_in_memory(selector, value)) {
            if (!get_incoming_address(selector, source, &instr->address))
                x86_set_address(selector, instr, source->arg[0], source->offset);
            return;
        }
        if (source->op == IR_CONST && ir_is_float(source->type) && !wide_is_zero(source->bits) &&
            !x86_is_in_loop(selector)) {
            instr->address = literal_address(selector, source->bits, ir_type_size(source->type));
            return;
        }
    }
    instr->operands[operand] = use_of(selector, value);
}

void x86_emit_binary(Selector *selector, X86Opcode op, unsigned size, Reg result, Value a, Value b) {
    const X86InstructionInfo *info = &x86_instructions[op];
    bool commutes = info->properties & X86_COMMUTES;
    if (commutes && is_best_in_memory(selector, a) && !is_best_in_memory(selector, b) && op_of(selector, b) != IR_CONST)
        SWAP(Value, a, b);
    MirInstr instr = make_tied(op, size, result, reg_of(selector, a));
    x86_set_source(selector, &instr, 2, b, info->form == X86_FORM_ALU ? ALLOW_ANY : ALLOW_MEMORY);
    if (commutes && instr.operands[2].role)
        instr.flags = MIR_COMMUTES;
    emit(selector, instr);
}

// The entries of a table are the distances of its blocks from the table itself, so it needs no relocation.
static void select_table_jump(Selector *selector, const IrInstr *instr) {
    unsigned size = word_size(selector);
    Reg distance = new_word(selector);
    Reg target = new_word(selector);
    MirInstr lea = make_def(X86_LEA, size, target);
    MirInstr load = make_def(size == 8 ? X86_MOVSL : X86_MOV, size, distance);
    lea.address = load.address = (MirAddress){.anchor = instr->aux, .kind = MIR_AT_TABLE};
    load.operands[MIR_INDEX] = use_of(selector, instr->arg[0]);
    load.scale = 4;
    if (is_i386(selector)) {
        lea.operands[MIR_BASE] = mir_use(distance);
        emit(selector, load);
        emit(selector, lea);
    } else {
        Reg table = mir_new_constant(selector->mir, CLASS_INT64, lea);
        mir_set_base(&load, table, 0);
        emit(selector, load);
        emit_with_register(selector, X86_ADD, 8, target, distance, table);
    }
    MirInstr *jump = emit(selector, make(MIR_TABLE_JUMP, 8));
    jump->operands[0] = mir_use(target);
}

static void select_branch(Selector *selector, Value condition) {
    unsigned holds = x86_emit_condition(selector, condition);
    emit(selector, make(MIR_BRANCH, 8))->condition = (uint8_t)holds;
}

static void select_indirect_jump(Selector *selector, Value target) {
    MirInstr jump = make(MIR_INDIRECT_JUMP, word_size(selector));
    x86_set_source(selector, &jump, 0, target, ALLOW_MEMORY);
    emit(selector, jump);
}

static void select_return_address(Selector *selector, Reg result) {
    unsigned size = word_size(selector);
    emit(selector, make_def(X86_MOV, size, result))->address =
        (MirAddress){.offset = -(int32_t)size, .kind = MIR_AT_INCOMING};
}

static void select_float(Selector *selector, const IrInstr *instr, Reg result) {
    IrType from = type_of(selector, instr->arg[0]);
    if (ir_is_vector(instr->type) || ir_is_vector(from))
        x86_select_vector(selector, instr, result);
    else if (instr->op == IR_JOIN)
        x86_emit_join(selector, result, instr->arg[0], instr->arg[1]);
    else if (instr->op == IR_HALF)
        x86_select_half(selector, instr, result);
    else if (instr->type == IR_F80 || from == IR_F80 ||
             (is_i386(selector) && (instr->type == IR_I64 || from == IR_I64)))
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

// clang-format off
#define SHARED_RULES \
    .stack_pointer = X86_RSP, .nop = X86_NOP, \
    .frame_pointer = X86_RBP, \
    .exception = X86_RAX, \
    .move = X86_MOV, \
    .trap = {X86_UD2}, \
    .integer_constant = x86_integer_constant, \
    .constant = constant, \
    .address_constant = x86_address_constant, \
    .stack_parameter = stack_parameter, \
    .emit_extension = x86_emit_extension, \
    .lay_out_arguments = x86_lay_out_arguments, \
    .integers = &x86_integer_patterns, \
    .memory = &x86_memory_patterns, \
    .select_choice = x86_select_choice, \
    .select_thread_address = x86_select_thread_address, \
    .select_float = select_float, \
    .select_machine = x86_select_machine, \
    .select_machine_effect = x86_select_machine_effect, \
    .select_call = x86_select_call, \
    .select_asm = x86_select_asm, \
    .select_va_start = x86_select_va_start, \
    .select_return = x86_select_return, \
    .select_table_jump = select_table_jump, \
    .select_entry = x86_select_entry, \
    .select_truth = x86_select_truth, \
    .select_return_address = select_return_address, \
    .select_branch = select_branch, \
    .select_indirect_jump = select_indirect_jump, \
    .writes_flags = x86_writes_flags, \
    .repeats_flags = repeats_flags
// clang-format on

static const SelectionRules rules = {SHARED_RULES, .locals_pointer = X86_LOCALS_POINTER,
                                     .caller_saved = X86_CALLER_SAVED};
static const SelectionRules i386_rules = {SHARED_RULES, .locals_pointer = I386_LOCALS_POINTER,
                                          .caller_saved = I386_CALLER_SAVED, .can_jump_to = i386_can_jump_to};

void x86_select(MirFunction *mir) {
    const IrFunction *function = mir->ir;
    X86Selector state = {.shared = new_selector(mir, mir->target == &i386_machine ? &i386_rules : &rules)};
    Selector *selector = &state.shared;
    const IrSignature *signature = ir_signature(function, function->signature);
    if (ir_returns_in_memory(signature))
        selector->result_address = new_word(selector);
    if (ir_may_contain(function, IR_VA_START) && !is_i386(selector))
        selector->save_area = mir_add_slot(mir, SYSV_SAVED_VECTORS_END, 16);
    select_function(selector);
    if (x86_may_use(selector, X86_HAS_AVX))
        x86_use_vex(mir);
    if (uses_got_register(selector))
        x86_address_through_got(selector);
}
