// Finishes an allocated function: prologue and epilogues with their unwind rules, addresses in the frame, and jumps.
//
//     | stack parameters
//     | return address       The canonical frame address (CFA) is just above it.
//     | saved rbp            <- rbp, if there is a frame pointer
//     | saved registers
//     | locals and spills
//     | alloca's space
//     | stack arguments      <- rsp, unless the function calls nothing and the rest fits in the red zone
//
// i386 fills its stack arguments by pushing: it first lifts the stack pointer above them, so that the last push brings
// it back, and nothing is left to do after the call.
//
// Over-aligned locals are reached from the aligned rsp, or from a copy of it if it moves.
#include <stdlib.h>

#include "codegen/finish.h"
#include "codegen/legalize.h"
#include "codegen/repeats.h"
#include "target/x86/machine.h"

enum { RED_ZONE = 128 };

typedef struct {
    FramePlan plan;
    RegSet saved; // Pushed by the prologue, the frame pointer aside.
    int32_t lift; // How far the stack pointer is above its usual place, among the pushes of a call's arguments.

    IndexVec order; // As it will be, with the blocks that are added.
    Block open;     // The block that is being emitted.
    // What the unwind rules say at this point of the text.
    bool describes_frame, describes_saves;
} Finisher;

static bool is_i386(const FramePlan *plan) {
    return plan->word_size == 4;
}

static Reg locals_pointer(const FramePlan *plan) {
    return is_i386(plan) ? I386_LOCALS_POINTER : X86_LOCALS_POINTER;
}

static void plan_frame(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    const MirFrame *frame = &plan->function->frame;
    const FrameNeeds *needs = plan->needs;
    finisher->saved = (frame->written | frame->reserved) & plan->function->target->callee_saved;
    if (needs->has_frame_pointer)
        finisher->saved &= ~reg_bit(X86_RBP);
    plan->pushed = plan->word_size * (1 + needs->has_frame_pointer + __builtin_popcountll(finisher->saved));

    bool is_leaf = !frame->has_calls && !needs->moves_stack_pointer;
    bool is_aligned = (frame->has_calls && needs->aligns_calls) || needs->moves_stack_pointer || plan->realigns;
    uint64_t alignment = is_aligned ? needs->stack_alignment : MAX(frame->locals_alignment, (uint32_t)plan->word_size);
    uint64_t arguments = align_up(frame->outgoing_size, alignment);
    uint64_t above = plan->realigns ? 0 : (uint64_t)plan->pushed;
    uint64_t size = align_up(above + arguments + frame->locals_size, alignment) - above;
    check_frame_size(plan, size);
    bool in_red_zone = is_leaf && !is_i386(plan) && !plan->realigns && plan->options->red_zone && size <= RED_ZONE;
    plan->allotted = in_red_zone ? 0 : (int32_t)size;
    if (frame->uses_frame_pointer) {
        plan->locals_base = X86_RBP;
        plan->locals_offset = plan->pointer_depth - plan->pushed - (int32_t)(size - arguments);
    } else {
        plan->locals_base = needs->moves_stack_pointer ? locals_pointer(plan) : X86_RSP;
        plan->locals_offset = in_red_zone ? -(int32_t)size : (int32_t)arguments;
    }
}

static void resolve_address(const FramePlan *plan, MirInstr *instr, bool has_frame) {
    resolve_frame_address(plan, instr, has_frame);
    if (instr->op == X86_LEA && instr->address.offset == 0 && !instr->operands[MIR_INDEX].role) {
        MirInstr move = {.op = X86_MOV, .size = instr->size, .location = instr->location};
        move.operands[0] = instr->operands[0];
        move.operands[1] = instr->operands[MIR_BASE];
        *instr = move;
    }
}

static void resolve_asm_slots(const FramePlan *plan) {
    VEC_EACH (SelectedAsm, record, plan->needs->asms) {
        for (AsmOperand *operand = record->operands; operand < record->operands + record->statement->operand_count;
             operand++) {
            if (!operand->slot)
                continue;
            operand->fixed = plan->locals_base;
            operand->number += plan->locals_offset + (int64_t)plan->function->slots.items[operand->slot - 1].offset;
        }
    }
}

static MirInstr *emit_on(FramePlan *plan, unsigned op, Reg reg, int64_t number) {
    MirInstr *instr = plan_emit(plan, op);
    instr->operands[0] = mir_use(reg);
    instr->immediate = number;
    return instr;
}

static void emit_move(FramePlan *plan, Reg to, Reg from) {
    emit_on(plan, X86_MOV, to, 0)->operands[1] = mir_use(from);
}

static void emit_jump(FramePlan *plan, unsigned op, unsigned condition, Block target) {
    MirInstr *jump = plan_emit(plan, op);
    jump->condition = (uint8_t)condition;
    jump->address = block_address(target);
}

// Ends the open block, which falls into a new one.
static void continue_in_new_block(Finisher *finisher) {
    MirFunction *function = finisher->plan.function;
    Block next = mir_add_block(function);
    MirBlock *closed = mir_block(function, finisher->open);
    mir_close_block(function, closed);
    mir_block(function, next)->handler = closed->handler;
    mir_block(function, next)->frequency = closed->frequency;
    VEC_PUSH(function->arena, finisher->order, next);
    finisher->open = next;
}

static void move_stack_pointer(FramePlan *plan, int32_t depth, int32_t new_depth) {
    if (new_depth == depth)
        return;
    if (new_depth - depth == plan->word_size) // One byte, where `sub` takes four.
        emit_on(plan, X86_PUSH, X86_RAX, 0);
    else
        emit_on(plan, X86_SUB, X86_RSP, new_depth - depth);
    describe_depth(plan, new_depth);
}

static void emit_probe(FramePlan *plan) {
    mir_set_base(plan_emit(plan, X86_OR), X86_RSP, 0);
}

// r11 is free at the function's entry, where a frame with a loop opens. i386 has no such register, and keeps eax in the
// frame meanwhile.
static int32_t probe_in_loop(FramePlan *plan, int32_t bytes) {
    Finisher *finisher = (Finisher *)plan;
    Reg end = is_i386(plan) ? X86_RAX : X86_R11;
    int32_t kept = is_i386(plan) ? plan->word_size : 0;
    bytes = (plan->allotted - kept) / PROBE_INTERVAL * PROBE_INTERVAL + kept;
    if (kept) {
        emit_on(plan, X86_PUSH, end, 0);
        describe_depth(plan, plan->pushed + kept);
    }
    mir_set_base(emit_on(plan, X86_LEA, end, 0), X86_RSP, kept - bytes);
    if (!plan->needs->has_frame_pointer)
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, end, plan->pushed + bytes);
    continue_in_new_block(finisher);
    emit_on(plan, X86_SUB, X86_RSP, PROBE_INTERVAL);
    emit_probe(plan);
    emit_on(plan, X86_CMP, X86_RSP, 0)->operands[1] = mir_use(end);
    emit_jump(plan, X86_JCC, X86_NE, finisher->open);
    continue_in_new_block(finisher);
    describe_depth(plan, plan->pushed + bytes);
    if (kept)
        mir_set_base(emit_on(plan, X86_MOV, end, 0), X86_RSP, bytes - kept);
    return bytes;
}

static const StackSteps stack_steps = {move_stack_pointer, emit_probe, probe_in_loop};

static void emit_prologue(Finisher *finisher) {
    FramePlan *plan = &finisher->plan;
    int32_t depth = plan->word_size;
    if (plan->needs->has_frame_pointer) {
        depth += plan->word_size;
        emit_on(plan, X86_PUSH, X86_RBP, 0);
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, X86_RSP, depth);
        emit_frame_rule(plan, MIR_CFI_OFFSET, X86_RBP, -depth);
        emit_move(plan, X86_RBP, X86_RSP);
        describe_pointer(plan);
    }
    REG_EACH (reg, finisher->saved) {
        depth += plan->word_size;
        emit_on(plan, X86_PUSH, reg, 0);
        describe_depth(plan, depth);
        emit_frame_rule(plan, MIR_CFI_OFFSET, reg, -depth);
    }
    if (plan->realigns)
        emit_on(plan, X86_AND, X86_RSP, -(int64_t)plan->needs->stack_alignment);
    allot_frame(plan, &stack_steps);
    if (plan->options->stack_clash_protection && plan->needs->moves_stack_pointer)
        emit_probe(plan);
    if (plan->locals_base == locals_pointer(plan))
        emit_move(plan, locals_pointer(plan), X86_RSP);
    finisher->describes_frame = finisher->describes_saves = true;
}

// The rule for a saved register stays true after it is popped, if there is a red zone for signals to leave alone.
static void note_restored(FramePlan *plan, Reg reg) {
    if (is_i386(plan))
        emit_frame_rule(plan, MIR_CFI_RESTORE, reg, 0);
}

static void emit_epilogue(Finisher *finisher, RegSet needed) {
    FramePlan *plan = &finisher->plan;
    bool has_frame_pointer = plan->needs->has_frame_pointer;
    bool is_unknown = plan->realigns || plan->needs->moves_stack_pointer;
    bool leaves = has_frame_pointer && !finisher->saved && (is_unknown || plan->allotted);
    int32_t depth = plan->pushed;
    if (is_unknown && !leaves) {
        mir_set_base(emit_on(plan, X86_LEA, X86_RSP, 0), X86_RBP, plan->pointer_depth - depth);
    } else if (plan->allotted && !leaves) {
        RegSet idle = plan->function->frame.written & ~plan->function->target->callee_saved & X86_CALLER_SAVED &
                      X86_GENERAL_REGISTERS & ~needed;
        if (plan->allotted == plan->word_size && idle)
            emit_on(plan, X86_POP, first_reg(idle), 0);
        else
            emit_on(plan, X86_ADD, X86_RSP, plan->allotted);
        describe_depth(plan, depth);
    }
    for (RegSet rest = finisher->saved; rest; rest &= ~reg_bit(floor_log2(rest))) {
        emit_on(plan, X86_POP, floor_log2(rest), 0);
        note_restored(plan, floor_log2(rest));
        depth -= plan->word_size;
        describe_depth(plan, depth);
    }
    if (leaves)
        plan_emit(plan, X86_LEAVE);
    else if (has_frame_pointer)
        emit_on(plan, X86_POP, X86_RBP, 0);
    if (has_frame_pointer) {
        note_restored(plan, X86_RBP);
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, X86_RSP, plan->word_size);
    }
    finisher->describes_frame = false;
    finisher->describes_saves &= !is_i386(plan);
}

// The rules run on through the text, so they are stated anew where a block is entered in another state.
static bool needs_new_rules(const Finisher *finisher, bool in_frame) {
    return (finisher->describes_frame != in_frame || finisher->describes_saves != in_frame) &&
           !has_empty_frame(&finisher->plan);
}

static void restate_rules(Finisher *finisher, bool in_frame) {
    FramePlan *plan = &finisher->plan;
    if (!needs_new_rules(finisher, in_frame))
        return;
    if (in_frame && plan->needs->has_frame_pointer)
        describe_pointer(plan);
    else if (finisher->describes_frame != in_frame)
        describe_depth(plan, stack_depth(plan, in_frame));
    int32_t depth = plan->word_size;
    if (finisher->describes_saves != in_frame) {
        REG_EACH (reg, finisher->saved) {
            depth += plan->word_size;
            emit_frame_rule(plan, in_frame ? MIR_CFI_OFFSET : MIR_CFI_RESTORE, reg, -depth);
        }
    }
    finisher->describes_frame = finisher->describes_saves = in_frame;
}

static void emit_branch(Finisher *finisher, unsigned condition, Block if_true, Block if_false, Block next) {
    FramePlan *plan = &finisher->plan;
    if (condition == X86_ORDERED_E || (if_true == next && condition != X86_UNORDERED_NE)) {
        condition ^= 1;
        SWAP(Block, if_true, if_false);
    }
    if (condition == X86_UNORDERED_NE) {
        emit_jump(plan, X86_JCC, X86_P, if_true);
        emit_branch(finisher, X86_NE, if_true, if_false, next);
        return;
    }
    emit_jump(plan, X86_JCC, condition, if_true);
    if (if_false != next)
        emit_jump(plan, X86_JMP, 0, if_false);
}

static bool protects_branches(const FramePlan *plan) {
    return plan->options->cf_protection & CF_PROTECT_BRANCH;
}

// i386's epilogue undoes every rule, so they are kept for the block that follows.
static void emit_exit(Finisher *finisher, const MirBlock *block, MirInstr exit, Block next) {
    FramePlan *plan = &finisher->plan;
    MirFunction *function = plan->function;
    bool resumes = is_i386(plan) && block->has_frame && !has_empty_frame(plan) && next &&
                   starts_in_frame(mir_block(function, next));
    if (resumes)
        plan_emit(plan, MIR_CFI_REMEMBER);
    if (block->has_frame)
        emit_epilogue(finisher, function->effects.items[exit.effects].reads);
    exit.op = exit.op == MIR_TAIL_CALL ? X86_JMP : exit.immediate ? X86_RET_POP : X86_RET;
    *mir_emit(function) = exit;
    if (resumes) {
        plan_emit(plan, MIR_CFI_RECALL);
        finisher->describes_frame = finisher->describes_saves = true;
    }
}

static void emit_terminator(Finisher *finisher, const MirBlock *block, MirInstr terminator, Block next) {
    FramePlan *plan = &finisher->plan;
    plan->location = terminator.location;
    switch (terminator.op) {
    case MIR_JUMP:
        if (mir_successor(block, 0) != next)
            emit_jump(plan, X86_JMP, 0, mir_successor(block, 0));
        return;
    case MIR_BRANCH: {
        unsigned swaps = jumping_successor(block, next);
        emit_branch(finisher, terminator.condition ^ swaps, mir_successor(block, swaps), mir_successor(block, !swaps),
                    next);
        return;
    }
    case MIR_UNREACHABLE:
        // Nothing may fall off the end into another function, nor a return address point there.
        if (!next)
            plan_emit(plan, X86_UD2);
        return;
    case MIR_RETURN:
    case MIR_TAIL_CALL:
        emit_exit(finisher, block, terminator, next);
        return;
    default:
        terminator.op = terminator.op == MIR_TABLE_JUMP && protects_branches(plan) ? X86_JMP_NOTRACK : X86_JMP;
    }
    *mir_emit(plan->function) = terminator;
}

// ---- What only i386 has ----

static int32_t current_depth(const Finisher *finisher, const MirBlock *block) {
    return stack_depth(&finisher->plan, block->has_frame) - (block->has_frame ? finisher->lift : 0);
}

// The flags are dead around a call.
static void lift_to(Finisher *finisher, const MirBlock *block, int32_t lift) {
    FramePlan *plan = &finisher->plan;
    if (lift == finisher->lift)
        return;
    emit_on(plan, lift > finisher->lift ? X86_ADD : X86_SUB, X86_RSP, abs(lift - finisher->lift));
    finisher->lift = lift;
    describe_depth(plan, current_depth(finisher, block));
}

static void emit_lifted(Finisher *finisher, MirInstr instr) {
    if (instr.address.kind && instr.operands[MIR_BASE].role && instr.operands[MIR_BASE].reg == X86_RSP)
        instr.address.offset -= finisher->lift;
    *mir_emit(finisher->plan.function) = instr;
}

static void emit_argument(Finisher *finisher, const MirBlock *block, MirInstr push) {
    FramePlan *plan = &finisher->plan;
    int32_t offset = (int32_t)(push.immediate >> X86_ARGUMENT_OFFSET_SHIFT);
    push.immediate = sign_extend((uint64_t)push.immediate, 32);
    if (offset == 0 && finisher->lift == 0 && push.operands[0].role) { // Shorter than lifting and pushing.
        MirInstr *store = plan_emit(plan, X86_MOV);
        store->operands[1] = push.operands[0];
        mir_set_base(store, X86_RSP, 0);
        return;
    }
    lift_to(finisher, block, offset + plan->word_size);
    push.op = X86_PUSH;
    emit_lifted(finisher, push);
    finisher->lift = offset;
    describe_depth(plan, current_depth(finisher, block));
}

// A call of the next instruction does not upset the prediction of returns, nor the shadow stack.
static void emit_got_address(Finisher *finisher, const MirBlock *block, MirInstr add) {
    FramePlan *plan = &finisher->plan;
    enum { POP_SIZE = 1 };
    plan_emit(plan, X86_CALL_NEXT);
    describe_depth(plan, current_depth(finisher, block) + plan->word_size);
    emit_on(plan, X86_POP, add.operands[0].reg, 0);
    describe_depth(plan, current_depth(finisher, block));
    add.immediate = POP_SIZE;
    *mir_emit(plan->function) = add;
}

static void emit_for_i386(Finisher *finisher, const MirBlock *block, const MirInstr *instr) {
    FramePlan *plan = &finisher->plan;
    plan->location = instr->location;
    if (instr->op == X86_ARGUMENT) {
        emit_argument(finisher, block, *instr);
    } else if (instr->op == X86_ADD_GOT) {
        emit_got_address(finisher, block, *instr);
    } else if (instr->op == X86_CALL) {
        lift_to(finisher, block, 0);
        *mir_emit(plan->function) = *instr;
        finisher->lift = (int32_t)instr->immediate;
        if (finisher->lift)
            describe_depth(plan, current_depth(finisher, block));
        lift_to(finisher, block, 0);
    } else {
        bool is_on_stack =
            instr->address.kind && instr->operands[MIR_BASE].role && instr->operands[MIR_BASE].reg == X86_RSP;
        if (finisher->lift && is_on_stack && instr->address.offset < finisher->lift)
            lift_to(finisher, block, instr->address.offset);
        emit_lifted(finisher, *instr);
    }
}

static bool moves_stack_pointer(const MirInstr *instr) {
    return instr->op == X86_ARGUMENT || instr->op == X86_ADD_GOT || (instr->op == X86_CALL && instr->immediate);
}

// ---- Blocks ----

static bool is_indirect_target(Block number, const MirBlock *block) {
    return number == ENTRY_BLOCK || block->label || block->is_pinned;
}

// Most blocks gain no instruction, and keep their place in memory.
static bool finish_in_place(Finisher *finisher, MirBlock *block, Block next) {
    FramePlan *plan = &finisher->plan;
    MirFunction *function = plan->function;
    MirInstr *last = mir_terminator(block);
    bool is_single = last->op == MIR_JUMP || (last->op == MIR_BRANCH && last->condition < X86_CONDITION_COUNT &&
                                              (mir_successor(block, 0) == next || mir_successor(block, 1) == next));
    if (!is_single || block->opens_frame || protects_branches(plan) || needs_new_rules(finisher, block->has_frame))
        return false;
    emit_terminator(finisher, block, *last, next);
    if (function->next == function->run)
        block->count--;
    else
        *last = *--function->next;
    return true;
}

static void finish_block(Finisher *finisher, Block number, Block next) {
    FramePlan *plan = &finisher->plan;
    MirFunction *function = plan->function;
    MirBlock *block = mir_block(function, number);
    x86_apply_peepholes(function, block);
    bool expands = false;
    MIR_EACH_INSTR (instr, block) {
        expands |= moves_stack_pointer(instr);
        if (is_in_frame(instr->address))
            resolve_address(plan, instr, block->has_frame);
    }
    VEC_PUSH(function->arena, finisher->order, number);
    if (!expands && finish_in_place(finisher, block, next))
        return;

    const MirBlock old = *block;
    finisher->open = number;
    plan->location = NO_LOCATION;
    restate_rules(finisher, starts_in_frame(&old));
    if (protects_branches(plan) && is_indirect_target(number, &old))
        plan_emit(plan, is_i386(plan) ? X86_ENDBR32 : X86_ENDBR64);
    if (old.opens_frame)
        emit_prologue(finisher);
    for (const MirInstr *instr = old.instrs; instr != mir_terminator(&old); instr++) {
        if (expands)
            emit_for_i386(finisher, &old, instr);
        else
            *mir_emit(function) = *instr;
        if (instr->op == X86_CALL && instr->flags & MIR_RETURNS_TWICE && protects_branches(plan))
            plan_emit(plan, is_i386(plan) ? X86_ENDBR32 : X86_ENDBR64);
    }
    lift_to(finisher, &old, 0); // Tail merging may have put the rest of the pushes in another block.
    emit_terminator(finisher, &old, *mir_terminator(&old), next);
    mir_close_block(function, mir_block(function, finisher->open));
}

static const MirOperand *compared_operands(const MirInstr *instr) {
    return (instr->op == X86_CMP || instr->op == X86_TEST) && !instr->address.kind ? instr->operands : NULL;
}

static bool sets_constant(const MirInstr *instr) {
    return instr->op == X86_MOV && !instr->address.kind && !instr->operands[1].role;
}

static const RepeatRules repeat_rules = {X86_XMM0, compared_operands, sets_constant, x86_writes_flags};

void x86_finish(MirFunction *function) {
    x86_clear_upper_halves(function);
    summarize_function(function, function->ir->options.stack_clash_protection ? reg_bit(X86_R11) : 0);
    if (function->ir->options.level > 0)
        drop_repeats(function, &repeat_rules);
    Finisher finisher = {.plan = new_frame_plan(function, X86_RSP, X86_RBP)};
    finisher.plan.entry_depth = finisher.plan.word_size;
    finisher.plan.pointer_depth = 2 * finisher.plan.word_size;
    plan_frame(&finisher);
    publish_frame(&finisher.plan);
    resolve_asm_slots(&finisher.plan);
    const IndexVec order = function->order;
    VEC_RESERVE(function->arena, finisher.order, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        finish_block(&finisher, order.items[i], i + 1 < order.count ? order.items[i + 1] : NO_BLOCK);
    function->order = finisher.order;
}
