// Instruction selection for ARM: constants, jumps, and which file selects which operation.
#include "target/arm/select.h"

// Beyond these sizes of its locals, a function keeps ip free for the offsets that no load or store can hold.
enum { LARGE_FRAME = 3072, LARGE_FRAME_WITH_FLOATS = 768 };

Reg arm_integer_constant(Selector *selector, int64_t number, unsigned size) {
    (void)size;
    MirInstr instr = make(ARM_CONSTANT, 4);
    instr.immediate = (uint32_t)number;
    Reg reg = mir_new_constant(selector->mir, CLASS_INT32, instr);
    selector->mir->virtuals.items[reg].is_dear = !arm_is_cheap_constant((uint32_t)number, selects_thumb(selector));
    return reg;
}

static Reg constant(Selector *selector, const IrInstr *instr) {
    MirInstr definition = make(ARM_CONSTANT, ir_type_size(instr->type));
    definition.immediate = instr->op == IR_CONST ? (int64_t)instr->bits.low : 0;
    return ir_is_word(instr->type) ? arm_integer_constant(selector, definition.immediate, 4)
                                   : mir_new_constant(selector->mir, class_of(instr->type), definition);
}

static Reg stack_parameter(Selector *selector, const IrInstr *param, MirAddress address) {
    unsigned op = is_passed_by_memory(selector, param) ? ARM_ADDRESS : arm_access_of(param->type, false);
    MirInstr definition = make(op, ir_type_size(param->type));
    definition.address = address;
    definition.flags = ARM_ALIGNED;
    return mir_new_constant(selector->mir, class_of(param->type), definition);
}

// The table follows the jump. relax.c makes both.
static void select_table_jump(Selector *selector, const IrInstr *instr) {
    Reg index = reg_of(selector, instr->arg[0]);
    if (selects_thumb(selector) &&
        VEC_LAST(selector->function->switches.items[instr->aux]).high >= ARM_LONGEST_DISTANCE_TABLE) {
        Reg bytes = new_word(selector);
        emit_unary(selector, ARM_MOV, 4, bytes, index)->scale = ARM_BY_LSL + 2;
        index = bytes;
    }
    MirInstr *jump = emit(selector, make(MIR_TABLE_JUMP, 4));
    jump->operands[2] = mir_use(index);
    jump->address = (MirAddress){.anchor = instr->aux, .kind = MIR_AT_TABLE};
}

static void select_indirect_jump(Selector *selector, Value target) {
    MirOperand address = use_of(selector, target);
    emit(selector, make(MIR_INDIRECT_JUMP, 4))->operands[2] = address;
}

// The only machine operations are the shifts of target.c, numbered as the IR's.
static void select_machine(Selector *selector, const IrInstr *instr, Reg result) {
    Reg word = reg_of(selector, instr->arg[0]);
    emit_binary(selector, ARM_LSL + (instr->aux - IR_SHL), 4, result, word, reg_of(selector, instr->arg[1]));
}

// lr is the first register that a frame saves.
static void select_return_address(Selector *selector, Reg result) {
    selector->frame->has_frame_pointer = true;
    emit(selector, make_def(ARM_LDR, 4, result))->address =
        (MirAddress){.offset = -4 * (selector->frame->pushed_parameters + 1), .kind = MIR_AT_INCOMING};
}

// A subtraction that is done for its result sets the flags just as a comparison does.
static bool repeats_flags(const MirInstr *setter, const MirInstr *instr) {
    bool is_alike = instr->op == ARM_CMP ? setter->op == ARM_CMP || setter->op == ARM_SUB
                                         : (instr->op == ARM_CMN || instr->op == ARM_TST) && setter->op == instr->op;
    return is_alike && !setter->condition && !instr->condition && setter->scale == instr->scale &&
           setter->immediate == instr->immediate &&
           memcmp(&setter->operands[1], &instr->operands[1], 2 * sizeof(MirOperand)) == 0;
}

static const SelectionRules rules = {
    .stack_pointer = ARM_SP,
    .nop = ARM_NOP,
    .locals_pointer = ARM_LOCALS_POINTER,
    .exception = ARM_R0,
    .caller_saved = ARM_CALLER_SAVED,
    .move = ARM_MOVE,
    .trap = {ARM_UDF},
    .integer_constant = arm_integer_constant,
    .constant = constant,
    .address_constant = anchored_constant,
    .stack_parameter = stack_parameter,
    .emit_extension = arm_emit_extension,
    .lay_out_arguments = arm_lay_out_arguments,
    .integers = &arm_integer_patterns,
    .memory = &arm_memory_patterns,
    .addresses = &arm_address_rules,
    .calls = &arm_call_rules,
    .conditions = &arm_condition_rules,
    .select_choice = arm_select_choice,
    .select_thread_address = arm_select_thread_address,
    .select_float = arm_select_float,
    .select_machine = select_machine,
    .select_call = select_linked_call,
    .select_asm = arm_select_asm,
    .select_va_start = arm_select_va_start,
    .select_return = select_linked_return,
    .select_table_jump = select_table_jump,
    .select_entry = arm_select_entry,
    .select_truth = arm_select_truth,
    .select_return_address = select_return_address,
    .select_branch = arm_select_branch,
    .select_indirect_jump = select_indirect_jump,
    .can_jump_to = arm_can_jump_to,
    .writes_flags = arm_writes_flags,
    .repeats_flags = repeats_flags,
};

static bool may_need_scratch(const Selector *selector) {
    const IrFunction *function = selector->function;
    uint64_t size = selector->mir->frame.outgoing_size + (uint64_t)selector->parameters.stack_size;
    VEC_EACH (IrSlot, slot, function->slots)
        size += slot->is_unused ? 0 : slot->size;
    bool has_floats = function->types_seen & (1u << IR_F32 | 1u << IR_F64);
    return size > (has_floats ? LARGE_FRAME_WITH_FLOATS : LARGE_FRAME) || selector->frame->moves_stack_pointer;
}

// The registers that begin a struct whose rest is on the stack, or that hold unnamed arguments, are pushed right below
// the other parameters.
static uint8_t count_pushed_parameters(const Selector *selector) {
    const IrFunction *function = selector->function;
    for (uint32_t i = 0; i < ir_signature(function, function->signature)->param_count; i++)
        if ((int32_t)selector->parameters.places[i].offset < 0)
            return (uint8_t)(-selector->parameters.places[i].offset / 4);
    return ir_may_contain(function, IR_VA_START) ? (uint8_t)(ARM_ARGUMENT_REGISTERS - selector->parameters.integers)
                                                 : 0;
}

void arm_select(MirFunction *mir) {
    if (mir->ir->options.level > 0)
        expose_patterns(mir);
    ArmSelector state = {.rules = rules};
    Selector *selector = &state.shared;
    bool takes_thumbs =
        uses_thumb(mir) != arm_asm_names(mir->ir, uses_thumb(mir) ? THUMB_FRAME_POINTER : ARM_FRAME_POINTER);
    state.rules.frame_pointer = takes_thumbs ? THUMB_FRAME_POINTER : ARM_FRAME_POINTER;
    *selector = new_selector(mir, &state.rules);
    selector->frame->pushed_parameters = count_pushed_parameters(selector);
    select_function(selector);
    // Offsets reach much farther up from the stack pointer than down from the frame pointer.
    mir->frame.uses_frame_pointer &= selector->frame->moves_stack_pointer;
    mir->frame.opens_at_entry |= selector->frame->pushed_parameters > 0;
    if (may_need_scratch(selector) && !mir->ir->asms.count)
        mir->frame.reserved |= reg_bit(ARM_IP);
}
