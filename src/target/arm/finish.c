// Finishes an allocated function: prologue and epilogues with their unwind rules, addresses in the frame, and jumps.
//
//     | stack parameters     The canonical frame address (CFA) is at the first.
//     | r0 to r3             As far as they belong in a row with those.
//     | lr                   <- r11, if Arm code has a frame pointer
//     | r4 to r11
//     | d8 to d15            <- r7, if Thumb code has one
//     | locals and spills
//     | alloca's space
//     | stack arguments      <- sp
//
// Over-aligned locals are reached from the aligned sp, or from a copy if it moves.
#include "codegen/finish.h"

#include "codegen/legalize.h"
#include "codegen/repeats.h"
#include "object/arm.h"
#include "target/arm/machine.h"

typedef struct {
    FramePlan plan;
    RegSet generals, floats;              // Those that are saved.
    int32_t parameters_end, generals_end; // The depths below the CFA at which these parts end.
} Finisher;

static ArmExpansion expansion_of(const FramePlan *plan) {
    return (ArmExpansion){plan->function, plan->location, ARM_ALWAYS, uses_thumb(plan->function),
                          plan->function->frame.reserved & reg_bit(ARM_IP)};
}

static void emit_addition(FramePlan *plan, Reg to, Reg from, int32_t number) {
    arm_emit_addition(expansion_of(plan), to, from, number);
}

static int32_t count_of(RegSet registers) {
    return __builtin_popcountll(registers);
}

// Saving lr lets the `pop` return. One more register in the list aligns the stack for nothing.
static void choose_saves(Finisher *finisher, bool needs_alignment, bool has_locals) {
    FramePlan *plan = &finisher->plan;
    const MirFrame *frame = &plan->function->frame;
    RegSet changed = (frame->written | frame->reserved) & (ARM_CALLEE_SAVED | reg_bit(ARM_LR));
    RegSet floats = changed & ARM_FLOAT_REGISTERS;
    RegSet generals = changed != floats || frame->has_calls ? (changed ^ floats) | reg_bit(ARM_LR) : 0;
    RegSet spare = ARM_CALLEE_SAVED & ARM_GENERAL_REGISTERS & ~generals;
    if (uses_thumb(plan->function) && !(generals & 0x0f00))
        spare &= UINT8_MAX;
    if (needs_alignment && !has_locals && generals && spare &&
        (count_of(generals) + plan->needs->pushed_parameters) % 2)
        generals |= reg_bit(first_reg(spare));
    finisher->generals = generals;
    finisher->floats = floats ? low_mask(floor_log2(floats) + 1) & ~low_mask(first_reg(floats)) : 0;
}

static void plan_frame(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    const MirFrame *frame = &plan->function->frame;
    const FrameNeeds *needs = plan->needs;
    uint64_t arguments = align_up(frame->outgoing_size, needs->moves_stack_pointer ? needs->stack_alignment
                                                                                   : MAX(frame->locals_alignment, 4));
    uint64_t size = align_up(arguments + frame->locals_size, 4);
    bool needs_alignment = frame->has_calls || frame->locals_alignment > 4 || needs->moves_stack_pointer;
    check_frame_size(plan, size);
    choose_saves(finisher, needs_alignment, size != 0);
    finisher->parameters_end = 4 * needs->pushed_parameters;
    finisher->generals_end = finisher->parameters_end + 4 * count_of(finisher->generals);
    plan->pushed = finisher->generals_end + 8 * count_of(finisher->floats);
    plan->pointer_depth = uses_thumb(plan->function) ? plan->pushed : finisher->parameters_end + 4;
    if (plan->realigns)
        size = align_up(size, needs->stack_alignment);
    else if (needs_alignment)
        size += (size + (uint64_t)plan->pushed) % ARM_STACK_ALIGNMENT;
    plan->allotted = (int32_t)size;
    plan->locals_base = !needs->moves_stack_pointer ? ARM_SP
                        : plan->realigns            ? ARM_LOCALS_POINTER
                                                    : plan->frame_pointer;
    plan->parameters_use_pointer = plan->realigns || needs->moves_stack_pointer;
    plan->locals_offset = (int32_t)arguments;
    if (frame->uses_frame_pointer)
        plan->locals_offset += plan->pointer_depth - plan->pushed - plan->allotted;
}

static void describe_registers(FramePlan *plan, MirOp rule, RegSet registers, int32_t depth) {
    REG_EACH (reg, registers) {
        emit_frame_rule(plan, rule, (Reg)reg, -depth);
        depth -= arm_is_float((Reg)reg) ? 8 : 4;
    }
}

static void restate_saves(FramePlan *plan, MirOp rule) {
    const Finisher *finisher = (const Finisher *)plan;
    describe_registers(plan, rule, finisher->generals, finisher->generals_end);
    describe_registers(plan, rule, finisher->floats, plan->pushed);
}

// Moves the stack pointer in steps of one instruction, between which the unwind rules hold.
static void move_stack_pointer(FramePlan *plan, int32_t depth, int32_t new_depth) {
    while (depth != new_depth) {
        bool grows = new_depth > depth;
        int32_t part = (int32_t)arm_addable_part((uint32_t)(grows ? new_depth - depth : depth - new_depth),
                                                 uses_thumb(plan->function));
        emit_addition(plan, ARM_SP, ARM_SP, grows ? -part : part);
        depth += grows ? part : -part;
        describe_depth(plan, depth);
    }
}

static void emit_probe(FramePlan *plan) {
    MirInstr *store = plan_emit(plan, ARM_STR);
    store->flags = ARM_EXACT;
    store->operands[0] = mir_use(ARM_R0);
    mir_set_base(store, ARM_SP, 0);
}

static int32_t probe_in_loop(FramePlan *plan, int32_t bytes) {
    MirAddress again = block_address(arm_new_label(plan->function));
    emit_addition(plan, ARM_IP, ARM_SP, -bytes);
    if (!plan->needs->has_frame_pointer)
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, ARM_IP, plan->pushed + bytes);
    plan_emit(plan, ARM_LABEL)->address = again;
    emit_addition(plan, ARM_SP, ARM_SP, -PROBE_INTERVAL);
    emit_probe(plan);
    MirInstr *compare = plan_emit(plan, ARM_CMP);
    compare->operands[1] = mir_use(ARM_SP);
    compare->operands[2] = mir_use(ARM_IP);
    MirInstr *branch = plan_emit(plan, ARM_B);
    branch->condition = ARM_NE;
    branch->address = again;
    describe_depth(plan, plan->pushed + bytes);
    return bytes;
}

static const StackSteps stack_steps = {move_stack_pointer, emit_probe, probe_in_loop};

// Thumb cannot mask the stack pointer itself.
static void emit_realignment(FramePlan *plan) {
    emit_addition(plan, ARM_IP, ARM_SP, 0);
    MirInstr *clear = plan_emit(plan, ARM_BFC);
    clear->operands[0] = mir_def(ARM_IP);
    clear->operands[1] = mir_use(ARM_IP);
    clear->immediate = floor_log2(plan->needs->stack_alignment);
    emit_addition(plan, ARM_SP, ARM_IP, 0);
}

static void emit_push(FramePlan *plan, ArmOpcode op, RegSet registers, int32_t depth) {
    if (!registers)
        return;
    arm_emit_list(expansion_of(plan), op, registers);
    emit_frame_rule(plan, MIR_CFI_DEF_CFA, ARM_SP, depth);
    describe_registers(plan, MIR_CFI_OFFSET, registers & ~low_mask(ARM_ARGUMENT_REGISTERS), depth);
}

static void emit_prologue(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    const FrameNeeds *needs = plan->needs;
    RegSet parameters = low_mask(ARM_ARGUMENT_REGISTERS) & ~low_mask(ARM_ARGUMENT_REGISTERS - needs->pushed_parameters);
    emit_push(plan, ARM_PUSH, parameters, finisher->parameters_end);
    emit_push(plan, ARM_PUSH, finisher->generals, finisher->generals_end);
    emit_push(plan, ARM_VPUSH, finisher->floats, plan->pushed);
    if (needs->has_frame_pointer) {
        emit_addition(plan, plan->frame_pointer, ARM_SP, plan->pushed - plan->pointer_depth);
        describe_pointer(plan);
    }
    if (plan->realigns)
        emit_realignment(plan);
    int32_t untouched = allot_frame(plan, &stack_steps);
    if (plan->options->stack_clash_protection && untouched > (needs->moves_stack_pointer ? 0 : LARGEST_UNPROBED))
        emit_probe(plan);
    if (plan->locals_base == ARM_LOCALS_POINTER)
        emit_addition(plan, ARM_LOCALS_POINTER, ARM_SP, 0);
}

static void emit_pop(FramePlan *plan, ArmOpcode op, RegSet registers, int32_t depth) {
    if (!registers)
        return;
    arm_emit_list(expansion_of(plan), op, registers);
    describe_registers(plan, MIR_CFI_RESTORE, registers, 0);
    emit_frame_rule(plan, MIR_CFI_DEF_CFA, ARM_SP, depth);
}

// Says whether it has returned as well.
static bool emit_epilogue(Finisher *finisher, bool may_return) {
    FramePlan *plan = &finisher->plan;
    if (plan->realigns || plan->needs->moves_stack_pointer || (plan->needs->has_frame_pointer && plan->allotted))
        emit_addition(plan, ARM_SP, plan->frame_pointer, plan->pointer_depth - plan->pushed);
    else
        move_stack_pointer(plan, stack_depth(plan, true), plan->pushed);
    emit_pop(plan, ARM_VPOP, finisher->floats, finisher->generals_end);
    if (may_return && finisher->generals && !finisher->parameters_end) {
        arm_emit_list(expansion_of(plan), ARM_POP, finisher->generals ^ reg_bit(ARM_LR) ^ reg_bit(ARM_PC));
        return true;
    }
    emit_pop(plan, ARM_POP, finisher->generals, finisher->parameters_end);
    if (finisher->parameters_end) {
        emit_addition(plan, ARM_SP, ARM_SP, finisher->parameters_end);
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, ARM_SP, 0);
    }
    return false;
}

static bool emit_exit(FramePlan *plan, MirInstr exit, bool closes_frame) {
    if (closes_frame && emit_epilogue((Finisher *)plan, exit.op == MIR_RETURN))
        return true;
    if (exit.op == MIR_RETURN)
        exit.operands[2] = mir_use(ARM_LR);
    exit.op = exit.address.kind ? ARM_B : ARM_BX;
    *mir_emit(plan->function) = exit;
    return false;
}

// A label's address does not say that it is Thumb code, so the jump must be one that keeps the instruction set.
static void emit_branch(FramePlan *plan, MirInstr branch) {
    if (branch.op == MIR_INDIRECT_JUMP)
        branch.operands[0] = mir_def(ARM_PC);
    if (branch.op != MIR_TABLE_JUMP)
        branch.op = branch.op == MIR_BRANCH ? ARM_B : ARM_MOV;
    branch.size = 4;
    *mir_emit(plan->function) = branch;
}

static void emit_body(FramePlan *plan, Block number) {
    Finisher *finisher = (Finisher *)plan;
    const MirBlock block = *mir_block(plan->function, number);
    if (block.opens_frame)
        emit_prologue(finisher);
    ArmExpansion expansion = expansion_of(plan);
    for (MirInstr *instr = block.instrs; instr != mir_terminator(&block); instr++) {
        if (is_in_frame(instr->address))
            resolve_frame_address(plan, instr, block.has_frame);
        arm_expand(expansion, instr);
    }
}

static const MirOperand *compared_operands(const MirInstr *instr) {
    bool compares = instr->op == ARM_CMP || instr->op == ARM_CMN || instr->op == ARM_TST;
    return compares && !instr->condition && !instr->scale ? &instr->operands[1] : NULL;
}

static bool sets_constant(const MirInstr *instr) {
    return instr->op == ARM_CONSTANT;
}

static const RepeatRules repeat_rules = {ARM_D0, compared_operands, sets_constant, arm_writes_flags};
static const FinishRules finish_rules = {ARM_B, ARM_UDF, restate_saves, emit_body, emit_branch, emit_exit};

// For the unwind tables.
static const ArmFrame *describe_frame(const Finisher *finisher) {
    const FramePlan *plan = &finisher->plan;
    ArmFrame *frame = NEW(plan->function->arena, ArmFrame);
    *frame = (ArmFrame){.parameter_bytes = (uint32_t)finisher->parameters_end,
                        .generals = (uint16_t)finisher->generals,
                        .floats = (uint16_t)(finisher->floats >> ARM_D0),
                        .local_bytes = (uint32_t)plan->allotted};
    if (plan->parameters_use_pointer) {
        frame->pointer = (uint8_t)plan->frame_pointer;
        frame->pointer_offset = (uint32_t)(plan->pushed - plan->pointer_depth);
    }
    return frame;
}

// A linker's veneer, on the way to any function, may change ip.
void arm_finish(MirFunction *function) {
    bool optimizes = function->ir->options.level > 0;
    summarize_function(function, reg_bit(ARM_IP) | reg_bit(ARM_LR));
    if (optimizes)
        drop_repeats(function, &repeat_rules);
    Reg pointer = function->frame.reserved & reg_bit(THUMB_FRAME_POINTER) ? THUMB_FRAME_POINTER : ARM_FRAME_POINTER;
    Finisher finisher = {.plan = new_frame_plan(function, ARM_SP, pointer)};
    plan_frame(&finisher);
    publish_frame(&finisher.plan);
    finish_blocks(&finisher.plan, &finish_rules);
    if (optimizes && function->ir->options.goal != GOAL_DEBUGGING) {
        arm_join_accesses(function);
        arm_predicate_blocks(function);
    }
    arm_use_flags(function);
    arm_place_literals(function);
    arm_relax(function);

    function->frame.compact = describe_frame(&finisher);
}
