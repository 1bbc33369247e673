// Instruction selection for AArch64: constants, and which file selects which operation.
#include "target/aarch64/select.h"

#include "target/aarch64/neon.h"

// A float that takes more moves than this to build in a general register is loaded instead.
enum { MOST_MOVES_FOR_FLOAT = 2 };
enum { TRAP_NUMBER = 1000 }; // gcc's.

Reg a64_new_constant(Selector *selector, ValueClass class, MirInstr definition) {
    Reg reg = mir_new_constant(selector->mir, class, definition);
    bool is_far = definition.op != A64_ADRP &&
                  (definition.address.kind == MIR_AT_SYMBOL || definition.address.kind == MIR_AT_TABLE);
    selector->mir->virtuals.items[reg].is_dear =
        is_far || (definition.op == A64_CONSTANT &&
                   a64_constant_cost((uint64_t)definition.immediate, MIN(definition.size, 8)) > 1);
    return reg;
}

Reg a64_integer_constant(Selector *selector, int64_t number, unsigned size) {
    MirInstr instr = make(A64_CONSTANT, MAX(size, 4));
    instr.immediate = size == 8 ? number : (uint32_t)number;
    return a64_new_constant(selector, integer_class(size), instr);
}

Reg a64_float_constant(Selector *selector, Wide bits, unsigned size) {
    size = MAX(size, 4);
    MirInstr instr = make(A64_CONSTANT, size);
    MirInstr repeated;
    instr.immediate = (int64_t)bits.low;
    bool is_repeated = (size == 8 || bits.low == bits.high) && neon_find_constant(bits.low, &repeated);
    if (is_repeated)
        return mir_new_constant(selector->mir, float_class(size), instr);
    if (size == 16 || a64_constant_cost(bits.low, size) > MOST_MOVES_FOR_FLOAT) {
        instr = make(A64_LDR, size);
        instr.address = literal_address(selector, bits, size);
    }
    return a64_new_constant(selector, float_class(size), instr);
}

static Reg constant(Selector *selector, const IrInstr *instr) {
    Wide bits = instr->op == IR_CONST ? instr->bits : (Wide){0, 0};
    unsigned size = ir_type_size(instr->type);
    if (ir_is_word(instr->type))
        return a64_integer_constant(selector, (int64_t)bits.low, register_size(instr->type));
    if (ir_is_vector(instr->type) && size == 8) // So that it also serves the instructions that read high halves.
        return a64_float_constant(selector, (Wide){bits.low, bits.low}, 16);
    return a64_float_constant(selector, bits, size);
}

static Reg stack_parameter(Selector *selector, const IrInstr *param, MirAddress address) {
    MirInstr load = make(A64_LDR, ir_type_size(param->type));
    load.address = address;
    return mir_new_constant(selector->mir, class_of(param->type), load);
}

// The entries of a table are the distances of its blocks from the table itself, so it needs no relocation.
static void select_table_jump(Selector *selector, const IrInstr *instr) {
    MirInstr address = make(A64_ADDRESS, 8);
    address.address = (MirAddress){.anchor = instr->aux, .kind = MIR_AT_TABLE};
    Reg table = a64_new_constant(selector, CLASS_INT64, address);
    Reg distance = new_integer(selector, 8);
    MirInstr load = make_def(A64_LDRS64, 4, distance);
    mir_set_base(&load, table, 0);
    Shifted index = a64_match_extended(selector, instr->arg[0]);
    if (index.shift != A64_UXTW || index.amount)
        index = (Shifted){instr->arg[0], A64_LSL, 0};
    load.operands[MIR_INDEX] = use_of(selector, index.value);
    load.condition = index.shift;
    load.scale = 2;
    emit(selector, load);
    Reg target = new_integer(selector, 8);
    emit_binary(selector, A64_ADD, 8, mir_def(target), mir_use(table), mir_use(distance));
    emit_binary(selector, MIR_TABLE_JUMP, 8, mir_use(target), ZERO_REGISTER, ZERO_REGISTER);
}

static void select_indirect_jump(Selector *selector, Value target) {
    emit_binary(selector, MIR_INDIRECT_JUMP, 8, use_of(selector, target), ZERO_REGISTER, ZERO_REGISTER);
}

static void select_return_address(Selector *selector, Reg result) {
    selector->frame->has_frame_pointer = true;
    emit(selector, make_def(A64_RETURN_ADDRESS, 8, result));
}

// A subtraction that is done for its result sets the flags just as a comparison does.
static bool repeats_flags(const MirInstr *setter, const MirInstr *instr) {
    bool compares = instr->op == A64_SUBS || instr->op == A64_ADDS || instr->op == A64_ANDS || instr->op == A64_FCMP ||
                    instr->op == A64_FCMPE;
    return compares && setter->op == instr->op && !instr->operands[0].role && setter->size == instr->size &&
           setter->condition == instr->condition && setter->scale == instr->scale &&
           setter->immediate == instr->immediate &&
           memcmp(&setter->operands[1], &instr->operands[1], 2 * sizeof(MirOperand)) == 0;
}

static const SelectionRules rules = {
    .stack_pointer = A64_SP,
    .nop = A64_NOP,
    .frame_pointer = A64_FP,
    .locals_pointer = A64_LOCALS_POINTER,
    .exception = A64_X0,
    .caller_saved = A64_CALLER_SAVED,
    .move = A64_MOV,
    .trap = {A64_BRK, .immediate = TRAP_NUMBER},
    .integer_constant = a64_integer_constant,
    .constant = constant,
    .address_constant = anchored_constant,
    .stack_parameter = stack_parameter,
    .emit_extension = a64_emit_extension,
    .lay_out_arguments = a64_lay_out_arguments,
    .integers = &a64_integer_patterns,
    .memory = &a64_memory_patterns,
    .addresses = &a64_address_rules,
    .calls = &a64_call_rules,
    .conditions = &a64_condition_rules,
    .select_choice = a64_select_choice,
    .select_thread_address = a64_select_thread_address,
    .select_float = a64_select_float,
    .select_machine = a64_select_machine,
    .select_machine_effect = a64_select_machine_effect,
    .select_call = select_linked_call,
    .select_asm = a64_select_asm,
    .select_va_start = a64_select_va_start,
    .select_return = select_linked_return,
    .select_table_jump = select_table_jump,
    .select_entry = a64_select_entry,
    .select_truth = a64_select_truth,
    .select_return_address = select_return_address,
    .select_branch = a64_select_branch,
    .select_indirect_jump = select_indirect_jump,
    .writes_flags = a64_writes_flags,
    .repeats_flags = repeats_flags,
};

void a64_select(MirFunction *mir) {
    if (mir->ir->options.level > 0)
        expose_patterns(mir);
    A64Selector state = {.shared = new_selector(mir, &rules)};
    Selector *selector = &state.shared;
    if (ir_may_contain(mir->ir, IR_VA_START))
        selector->save_area = mir_add_slot(mir, A64_SAVED_VECTORS_END, 16);
    if (selector->optimizes)
        a64_survey_symbols(selector);
    select_function(selector);
    // Offsets reach much farther up from the stack pointer than down from the frame pointer.
    mir->frame.uses_frame_pointer &= selector->frame->moves_stack_pointer;
}
