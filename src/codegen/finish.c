// The parts of finishing a function that are the same for every target.
#include "codegen/finish.h"

#include "support/context.h"
#include "support/diagnostics.h"

// Leaves room for the offsets that selection adds to a slot's.
enum { LARGEST_FRAME = INT32_MAX - (32 << 20) };

FramePlan new_frame_plan(MirFunction *function, Reg stack_pointer) {
    const FrameNeeds *needs = function->target_data;
    return (FramePlan){
        .function = function,
        .needs = needs,
        .options = &function->ir->options,
        .stack_pointer = stack_pointer,
        .word_size = (uint8_t)ir_type_size(function->ir->module->size_type),
        .realigns = needs->stack_alignment > STACK_ALIGNMENT,
    };
}

void check_frame_size(const FramePlan *plan, uint64_t size) {
    if (size > LARGEST_FRAME)
        fatal_error(plan->function->context, plan->function->ir->symbol->location,
                    "the function's local variables take more than 2 GB");
}

void resolve_slot(const FramePlan *plan, MirInstr *instr) {
    uint32_t slot = instr->address.anchor;
    int32_t offset = instr->address.offset + (int32_t)plan->function->slots.items[slot].offset;
    mir_set_base(instr, plan->locals_base, plan->locals_offset + offset);
    instr->address.anchor = slot + 1; // For -fverbose-asm.
}

MirInstr *plan_emit(FramePlan *plan, unsigned op) {
    MirInstr *instr = mir_emit(plan->function);
    *instr = (MirInstr){.op = (uint16_t)op, .size = plan->word_size, .location = plan->location};
    return instr;
}

void emit_frame_rule(FramePlan *plan, MirOp rule, Reg reg, int64_t number) {
    MirInstr *instr = plan_emit(plan, rule);
    instr->operands[0] = mir_use(reg);
    instr->immediate = number;
}

void describe_depth(FramePlan *plan, int32_t depth) {
    if (!plan->needs->has_frame_pointer)
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, plan->stack_pointer, depth);
}
