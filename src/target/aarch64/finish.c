// Finishes an allocated function: prologue and epilogues with their unwind rules, addresses in the frame, and jumps.
//
//     | stack parameters     The canonical frame address (CFA) is at the first.
//     | saved registers
//     | x29 and x30          <- x29, if there is a frame record
//     | locals and spills
//     | alloca's space
//     | stack arguments      <- sp
//
// A small frame with no stack arguments has its locals above the saved registers instead, so that the instruction which
// saves the first two makes all of it. Over-aligned locals are reached from the aligned sp, or from a copy if it moves.
#include "codegen/finish.h"
#include "codegen/legalize.h"
#include "codegen/repeats.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "target/aarch64/machine.h"

enum {
    WORD = 8,
    LARGEST_PAIR_STEP = 496,   // That `stp` and `ldp` can both make,
    LARGEST_SINGLE_STEP = 240, // and `str` and `ldr`.
    MOST_SAVES = 20,
};

typedef struct {
    FramePlan plan;
    Reg saves[MOST_SAVES]; // From the lowest address up.
    unsigned save_count;
    bool signs_return;
    Reg scratch;              // For expanding the instructions inside the frame.
    const bool *jump_targets; // Null unless branches are protected.
} Finisher;

// x16 may be an operand of an `asm`, and then live while the other operands are put in place.
static Reg choose_scratch(const FramePlan *plan) {
    RegSet named = 0;
    VEC_EACH (const SelectedAsm, record, plan->needs->asms)
        for (uint32_t i = 0; i < record->statement->operand_count; i++)
            if (record->operands[i].kind == ASM_IN_REGISTER && record->operands[i].position < 0)
                named |= reg_bit(record->operands[i].fixed);
    if (named & reg_bit(A64_X16) && named & reg_bit(A64_LR))
        error_at(plan->function->context, plan->function->ir->symbol->location,
                 "a function cannot have 'asm' operands both in 'x16' and in 'x30'");
    return named & reg_bit(A64_X16) ? A64_LR : A64_X16;
}

static bool has_record(const FramePlan *plan) {
    return plan->needs->has_frame_pointer || (plan->function->frame.has_calls && !plan->options->omit_frame_pointer);
}

static void list_saves(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    const MirFrame *frame = &plan->function->frame;
    RegSet record = reg_bit(A64_FP) | reg_bit(A64_LR);
    RegSet changed = frame->written | frame->reserved | reg_bit(finisher->scratch) |
                     (frame->has_calls ? reg_bit(A64_LR) : 0) | (has_record(plan) ? record : 0);
    REG_EACH (reg, changed & record)
        finisher->saves[finisher->save_count++] = (Reg)reg;
    REG_EACH (reg, changed & A64_CALLEE_SAVED)
        finisher->saves[finisher->save_count++] = (Reg)reg;
    finisher->signs_return = changed & reg_bit(A64_LR) && plan->options->cf_protection & CF_PROTECT_RETURN;
}

// How many registers, from this one on, one instruction saves.
static unsigned saved_together(const Finisher *finisher, unsigned index) {
    const Reg *saves = finisher->saves;
    return 1 + (index + 1 < finisher->save_count && a64_is_vector(saves[index]) == a64_is_vector(saves[index + 1]));
}

static void plan_frame(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    const MirFrame *frame = &plan->function->frame;
    const FrameNeeds *needs = plan->needs;
    finisher->scratch = choose_scratch(plan);
    list_saves(finisher);

    uint64_t arguments = align_up(frame->outgoing_size, needs->stack_alignment);
    uint64_t size = align_up(arguments + frame->locals_size, needs->stack_alignment);
    check_frame_size(plan, size);
    uint64_t saved = WORD * (uint64_t)finisher->save_count;
    uint64_t above_saves = align_up(saved, MAX(frame->locals_alignment, WORD));
    uint64_t whole = align_up(above_saves + frame->locals_size, STACK_ALIGNMENT);
    plan->locals_base = A64_SP;
    if (saved && !arguments && !needs->moves_stack_pointer && !plan->realigns &&
        whole <= (saved_together(finisher, 0) == 2 ? LARGEST_PAIR_STEP : LARGEST_SINGLE_STEP)) {
        plan->pushed = (int32_t)whole;
        plan->locals_offset = (int32_t)above_saves;
        return;
    }
    plan->pushed = (int32_t)align_up(saved, STACK_ALIGNMENT);
    plan->allotted = (int32_t)size;
    plan->locals_offset = (int32_t)arguments - (frame->uses_frame_pointer ? plan->allotted : 0);
    if (needs->moves_stack_pointer)
        plan->locals_base = frame->uses_frame_pointer ? A64_FP : A64_LOCALS_POINTER;
}

static void emit_addition(FramePlan *plan, Reg to, Reg from, int64_t number) {
    MirInstr sum = {A64_ADD_CONSTANT, .operands = {mir_def(to), mir_use(from)}, .location = plan->location,
                    .immediate = number};
    a64_expand(plan->function, &sum, A64_X16);
}

static void describe_saves(Finisher *finisher, MirOp rule) {
    FramePlan *plan = &finisher->plan;
    for (unsigned i = 0; i < finisher->save_count; i++)
        emit_frame_rule(plan, rule, finisher->saves[i], WORD * (int64_t)i - plan->pushed);
}

static void emit_probe(FramePlan *plan) {
    MirInstr *store = plan_emit(plan, A64_STR);
    store->flags = A64_EXACT;
    mir_set_base(store, A64_SP, 0);
}

static int32_t probe_in_loop(FramePlan *plan, int32_t bytes) {
    enum { LOOP_LENGTH = 12 };
    emit_addition(plan, A64_X16, A64_SP, -bytes);
    if (!plan->needs->has_frame_pointer)
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, A64_X16, plan->pushed + bytes);
    emit_addition(plan, A64_SP, A64_SP, -PROBE_INTERVAL);
    emit_probe(plan);
    MirInstr *compare = plan_emit(plan, A64_SUBS);
    compare->operands[1] = mir_use(A64_SP);
    compare->operands[2] = mir_use(A64_X16);
    MirInstr *again = plan_emit(plan, A64_BCOND);
    again->condition = A64_NE;
    again->immediate = -LOOP_LENGTH;
    describe_depth(plan, plan->pushed + bytes);
    return bytes;
}

// Moves the stack pointer in steps of one instruction, between which the unwind rules hold.
static void move_stack_pointer(FramePlan *plan, int32_t depth, int32_t new_depth) {
    int32_t distance = depth - new_depth;
    int32_t first = fits_signed(distance, 24) ? distance - distance % 4096 : 0;
    if (first) {
        emit_addition(plan, A64_SP, A64_SP, first);
        describe_depth(plan, depth - first);
    }
    if (distance != first) {
        emit_addition(plan, A64_SP, A64_SP, distance - first);
        describe_depth(plan, new_depth);
    }
}

static const StackSteps stack_steps = {move_stack_pointer, emit_probe, probe_in_loop};

// The lowest registers' instruction also moves the stack pointer past all that is pushed.
static void emit_transfer(Finisher *finisher, unsigned index, bool restores) {
    FramePlan *plan = &finisher->plan;
    static const uint16_t opcodes[2][2] = {{A64_STR, A64_STP}, {A64_LDR, A64_LDP}};
    unsigned count = saved_together(finisher, index);
    MirInstr *transfer = plan_emit(plan, opcodes[restores][count - 1]);
    for (unsigned i = 0; i < count; i++)
        transfer->operands[i] = (MirOperand){finisher->saves[index + i], restores ? MIR_DEF : MIR_USE};
    mir_set_base(transfer, A64_SP, index ? WORD * (int32_t)index : restores ? plan->pushed : -plan->pushed);
    transfer->address.modifier = index ? A64_PLAIN : restores ? A64_POST_INDEX : A64_PRE_INDEX;
    transfer->flags = A64_EXACT;
}

static void transfer_upper_saves(Finisher *finisher, bool restores) {
    for (unsigned i = saved_together(finisher, 0); i < finisher->save_count; i += saved_together(finisher, i))
        emit_transfer(finisher, i, restores);
}

static void emit_prologue(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    if (finisher->signs_return) {
        plan_emit(plan, A64_PACIASP);
        plan_emit(plan, MIR_CFI_NEGATE_RA);
    }
    if (finisher->save_count) {
        emit_transfer(finisher, 0, false);
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, A64_SP, plan->pushed);
        transfer_upper_saves(finisher, false);
        describe_saves(finisher, MIR_CFI_OFFSET);
    }
    if (has_record(plan))
        emit_addition(plan, A64_FP, A64_SP, 0);
    if (plan->needs->has_frame_pointer)
        describe_pointer(plan);
    if (plan->realigns) {
        MirInstr *mask = plan_emit(plan, A64_AND);
        mask->operands[0] = mir_def(A64_SP);
        mask->operands[1] = mir_use(A64_FP);
        mask->immediate = -(int64_t)plan->needs->stack_alignment;
    }
    int32_t untouched = allot_frame(plan, &stack_steps);
    if (plan->options->stack_clash_protection && untouched > (plan->needs->moves_stack_pointer ? 0 : LARGEST_UNPROBED))
        emit_probe(plan);
    if (plan->locals_base == A64_LOCALS_POINTER)
        emit_addition(plan, A64_LOCALS_POINTER, A64_SP, 0);
}

static void emit_epilogue(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    if (plan->needs->has_frame_pointer && (plan->allotted || plan->realigns || plan->needs->moves_stack_pointer))
        emit_addition(plan, A64_SP, A64_FP, 0);
    else
        move_stack_pointer(plan, stack_depth(plan, true), plan->pushed);
    if (finisher->save_count) {
        transfer_upper_saves(finisher, true);
        emit_transfer(finisher, 0, true);
        describe_saves(finisher, MIR_CFI_RESTORE);
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, A64_SP, 0);
    }
    if (finisher->signs_return) {
        plan_emit(plan, A64_AUTIASP);
        plan_emit(plan, MIR_CFI_NEGATE_RA);
    }
}

static void restate_saves(FramePlan *plan, MirOp rule) {
    Finisher *finisher = (Finisher *)plan;
    describe_saves(finisher, rule);
    if (finisher->signs_return)
        plan_emit(plan, MIR_CFI_NEGATE_RA);
}

static bool emit_exit(FramePlan *plan, MirInstr exit, bool closes_frame) {
    if (closes_frame)
        emit_epilogue((Finisher *)plan);
    exit.op = exit.op == MIR_RETURN ? A64_RET : exit.address.kind ? A64_B : A64_BR;
    *mir_emit(plan->function) = exit;
    return false;
}

static void emit_branch(FramePlan *plan, MirInstr branch) {
    if (branch.op == MIR_BRANCH)
        branch.op = branch.condition < A64_CONDITION_COUNT ? A64_BCOND : A64_CBZ + branch.condition - A64_IF_ZERO;
    else
        branch.op = A64_BR;
    *mir_emit(plan->function) = branch;
}

// By block, whether `br` may lead there.
static bool *find_jump_targets(MirFunction *function) {
    bool *is_target = NEW_ARRAY(function->arena, bool, function->blocks.count);
    VEC_EACH (Block, number, function->order)
        is_target[*number] = mir_block(function, *number)->label || mir_block(function, *number)->is_pinned;
    for (uint32_t table = 0; table < function->ir->switches.count; table++)
        for (uint32_t i = 0; i < function->tables[table].count; i++)
            is_target[function->tables[table].targets[i]] = true;
    return is_target;
}

static void emit_body(FramePlan *plan, Block number) {
    Finisher *finisher = (Finisher *)plan;
    const MirBlock *block = mir_block(plan->function, number);
    const bool *jump_targets = finisher->jump_targets;
    // `paciasp` marks a function's start as well.
    if (jump_targets && number == ENTRY_BLOCK && !(block->opens_frame && finisher->signs_return))
        plan_emit(plan, A64_BTI_C);
    if (jump_targets && jump_targets[number])
        plan_emit(plan, A64_BTI_J);
    if (block->opens_frame)
        emit_prologue(finisher);
    for (MirInstr *instr = block->instrs; instr != mir_terminator(block); instr++) {
        if (is_in_frame(instr->address))
            resolve_frame_address(plan, instr, block->has_frame);
        a64_expand(plan->function, instr, block->has_frame ? finisher->scratch : A64_X16);
        if (jump_targets && instr->flags & MIR_RETURNS_TWICE)
            plan_emit(plan, A64_BTI_J);
    }
}

static const FinishRules finish_rules = {A64_B, A64_BRK, restate_saves, emit_body, emit_branch, emit_exit};

static const MirOperand *compared_operands(const MirInstr *instr) {
    bool compares =
        (instr->op == A64_SUBS || instr->op == A64_ADDS || instr->op == A64_ANDS) && !instr->operands[0].role;
    return compares && instr->condition == A64_LSL && !instr->scale && fits_signed(instr->immediate, 32)
               ? &instr->operands[1]
               : NULL;
}

static bool sets_constant(const MirInstr *instr) {
    return instr->op == A64_CONSTANT;
}

static const RepeatRules repeat_rules = {A64_V0, compared_operands, sets_constant, a64_writes_flags};

void a64_finish(MirFunction *function) {
    summarize_function(function, 0);
    if (function->ir->options.level > 0)
        drop_repeats(function, &repeat_rules);
    Finisher finisher = {.plan = new_frame_plan(function, A64_SP, A64_FP)};
    plan_frame(&finisher);
    finisher.plan.pointer_depth = finisher.plan.pushed;
    publish_frame(&finisher.plan);
    if (function->ir->options.cf_protection & CF_PROTECT_BRANCH)
        finisher.jump_targets = find_jump_targets(function);
    finish_blocks(&finisher.plan, &finish_rules);
    if (function->ir->options.level > 0)
        MIR_EACH_BLOCK (block, function)
            a64_apply_peepholes(function, block);
    a64_relax_branches(function);
}
