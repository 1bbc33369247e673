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

enum {
    RED_ZONE = 128,
    MOST_UNROLLED_PROBES = 4, // Beyond that, a loop is shorter.
};

typedef struct {
    FramePlan plan;
    int32_t word;
    RegSet saved; // Pushed by the prologue, the frame pointer aside.
    int32_t lift; // How far the stack pointer is above its usual place, among the pushes of a call's arguments.

    IndexVec order; // As it will be, with the blocks that are added.
    Block open;     // The block that is being emitted.
    // What the unwind rules say at this point of the text.
    bool describes_frame, describes_saves;
} Finisher;

static bool is_i386(const Finisher *finisher) {
    return finisher->word == 4;
}

static Reg locals_pointer(const Finisher *finisher) {
    return is_i386(finisher) ? I386_LOCALS_POINTER : X86_LOCALS_POINTER;
}

static void plan_frame(Finisher *finisher) {
    const MirFrame *frame = &finisher->plan.function->frame;
    const FrameNeeds *info = finisher->plan.needs;
    finisher->saved = (frame->written | frame->reserved) & finisher->plan.function->target->callee_saved;
    if (info->has_frame_pointer)
        finisher->saved &= ~reg_bit(X86_RBP);
    finisher->plan.pushed = finisher->word * (1 + info->has_frame_pointer + __builtin_popcountll(finisher->saved));

    bool is_leaf = !frame->has_calls && !info->moves_stack_pointer;
    bool is_aligned = (frame->has_calls && info->aligns_calls) || info->moves_stack_pointer || finisher->plan.realigns;
    uint64_t alignment = is_aligned ? info->stack_alignment : MAX(frame->locals_alignment, (uint32_t)finisher->word);
    uint64_t arguments = align_up(frame->outgoing_size, alignment);
    uint64_t above = finisher->plan.realigns ? 0 : (uint64_t)finisher->plan.pushed;
    uint64_t size = align_up(above + arguments + frame->locals_size, alignment) - above;
    check_frame_size(&finisher->plan, size);
    bool in_red_zone = is_leaf && !is_i386(finisher) && !finisher->plan.realigns && finisher->plan.options->red_zone &&
                       size <= RED_ZONE;
    finisher->plan.allotted = in_red_zone ? 0 : (int32_t)size;
    if (frame->uses_frame_pointer) {
        finisher->plan.locals_base = X86_RBP;
        finisher->plan.locals_offset = 2 * finisher->word - finisher->plan.pushed - (int32_t)(size - arguments);
    } else {
        finisher->plan.locals_base = info->moves_stack_pointer ? locals_pointer(finisher) : X86_RSP;
        finisher->plan.locals_offset = in_red_zone ? -(int32_t)size : (int32_t)arguments;
    }
}

static void resolve_address(const Finisher *finisher, MirInstr *instr, bool has_frame) {
    int32_t offset = instr->address.offset;
    if (instr->address.kind == MIR_AT_SLOT) {
        resolve_slot(&finisher->plan, instr);
    } else if (finisher->plan.needs->has_frame_pointer) {
        mir_set_base(instr, X86_RBP, 2 * finisher->word + offset);
    } else {
        mir_set_base(instr, X86_RSP,
                     (has_frame ? finisher->plan.pushed + finisher->plan.allotted : finisher->word) + offset);
    }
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

static MirInstr *emit_on(Finisher *finisher, unsigned op, Reg reg, int64_t number) {
    MirInstr *instr = plan_emit(&finisher->plan, op);
    instr->operands[0] = mir_use(reg);
    instr->immediate = number;
    return instr;
}

static void emit_move(Finisher *finisher, Reg to, Reg from) {
    emit_on(finisher, X86_MOV, to, 0)->operands[1] = mir_use(from);
}

static void emit_jump(Finisher *finisher, unsigned op, unsigned condition, Block target) {
    MirInstr *jump = plan_emit(&finisher->plan, op);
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

static void emit_probe_step(Finisher *finisher, int32_t depth_after) {
    emit_on(finisher, X86_SUB, X86_RSP, PROBE_INTERVAL);
    if (depth_after)
        describe_depth(&finisher->plan, depth_after);
    mir_set_base(plan_emit(&finisher->plan, X86_OR), X86_RSP, 0);
}

// Touches each page as the stack pointer passes it, so that it cannot jump over the guard. Returns the bytes done.
// r11 is free at the function's entry, where a frame with a loop opens. i386 has no such register, and keeps eax in the
// frame meanwhile.
static int32_t emit_probes(Finisher *finisher) {
    int32_t pages = finisher->plan.allotted / PROBE_INTERVAL;
    int32_t bytes = pages * PROBE_INTERVAL;
    if (pages <= MOST_UNROLLED_PROBES) {
        for (int32_t i = 1; i <= pages; i++)
            emit_probe_step(finisher, finisher->plan.pushed + i * PROBE_INTERVAL);
        return bytes;
    }
    Reg end = is_i386(finisher) ? X86_RAX : X86_R11;
    int32_t kept = is_i386(finisher) ? finisher->word : 0;
    bytes = (finisher->plan.allotted - kept) / PROBE_INTERVAL * PROBE_INTERVAL + kept;
    if (kept) {
        emit_on(finisher, X86_PUSH, end, 0);
        describe_depth(&finisher->plan, finisher->plan.pushed + kept);
    }
    mir_set_base(emit_on(finisher, X86_LEA, end, 0), X86_RSP, kept - bytes);
    if (!finisher->plan.needs->has_frame_pointer)
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, end, finisher->plan.pushed + bytes);
    continue_in_new_block(finisher);
    emit_probe_step(finisher, 0);
    emit_on(finisher, X86_CMP, X86_RSP, 0)->operands[1] = mir_use(end);
    emit_jump(finisher, X86_JCC, X86_NE, finisher->open);
    continue_in_new_block(finisher);
    describe_depth(&finisher->plan, finisher->plan.pushed + bytes);
    if (kept)
        mir_set_base(emit_on(finisher, X86_MOV, end, 0), X86_RSP, bytes - kept);
    return bytes;
}

static void emit_prologue(Finisher *finisher) {
    int32_t depth = finisher->word;
    if (finisher->plan.needs->has_frame_pointer) {
        depth += finisher->word;
        emit_on(finisher, X86_PUSH, X86_RBP, 0);
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RSP, depth);
        emit_frame_rule(&finisher->plan, MIR_CFI_OFFSET, X86_RBP, -depth);
        emit_move(finisher, X86_RBP, X86_RSP);
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RBP, depth);
    }
    REG_EACH (reg, finisher->saved) {
        depth += finisher->word;
        emit_on(finisher, X86_PUSH, reg, 0);
        describe_depth(&finisher->plan, depth);
        emit_frame_rule(&finisher->plan, MIR_CFI_OFFSET, reg, -depth);
    }
    if (finisher->plan.realigns)
        emit_on(finisher, X86_AND, X86_RSP, -(int64_t)finisher->plan.needs->stack_alignment);
    int32_t rest =
        finisher->plan.allotted - (finisher->plan.options->stack_clash_protection ? emit_probes(finisher) : 0);
    if (rest == finisher->word) // One byte, where `sub` takes four.
        emit_on(finisher, X86_PUSH, X86_RAX, 0);
    else if (rest)
        emit_on(finisher, X86_SUB, X86_RSP, rest);
    if (rest)
        describe_depth(&finisher->plan, finisher->plan.pushed + finisher->plan.allotted);
    if (finisher->plan.options->stack_clash_protection && finisher->plan.needs->moves_stack_pointer)
        mir_set_base(plan_emit(&finisher->plan, X86_OR), X86_RSP, 0);
    if (finisher->plan.locals_base == locals_pointer(finisher))
        emit_move(finisher, locals_pointer(finisher), X86_RSP);
    finisher->describes_frame = finisher->describes_saves = true;
}

// The rule for a saved register stays true after it is popped, if there is a red zone for signals to leave alone.
static void note_restored(Finisher *finisher, Reg reg) {
    if (is_i386(finisher))
        emit_frame_rule(&finisher->plan, MIR_CFI_RESTORE, reg, 0);
}

static void emit_epilogue(Finisher *finisher, RegSet needed) {
    bool has_frame_pointer = finisher->plan.needs->has_frame_pointer;
    bool is_unknown = finisher->plan.realigns || finisher->plan.needs->moves_stack_pointer;
    bool leaves = has_frame_pointer && !finisher->saved && (is_unknown || finisher->plan.allotted);
    int32_t depth = finisher->plan.pushed;
    if (is_unknown && !leaves) {
        mir_set_base(emit_on(finisher, X86_LEA, X86_RSP, 0), X86_RBP, 2 * finisher->word - depth);
    } else if (finisher->plan.allotted && !leaves) {
        RegSet idle = finisher->plan.function->frame.written & ~finisher->plan.function->target->callee_saved &
                      X86_CALLER_SAVED & X86_GENERAL_REGISTERS & ~needed;
        if (finisher->plan.allotted == finisher->word && idle)
            emit_on(finisher, X86_POP, first_reg(idle), 0);
        else
            emit_on(finisher, X86_ADD, X86_RSP, finisher->plan.allotted);
        describe_depth(&finisher->plan, depth);
    }
    for (RegSet rest = finisher->saved; rest; rest &= ~reg_bit(floor_log2(rest))) {
        emit_on(finisher, X86_POP, floor_log2(rest), 0);
        note_restored(finisher, floor_log2(rest));
        depth -= finisher->word;
        describe_depth(&finisher->plan, depth);
    }
    if (leaves)
        plan_emit(&finisher->plan, X86_LEAVE);
    else if (has_frame_pointer)
        emit_on(finisher, X86_POP, X86_RBP, 0);
    if (has_frame_pointer) {
        note_restored(finisher, X86_RBP);
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RSP, finisher->word);
    }
    finisher->describes_frame = false;
    finisher->describes_saves &= !is_i386(finisher);
}

static bool has_empty_frame(const Finisher *finisher) {
    return finisher->plan.pushed == finisher->word && finisher->plan.allotted == 0;
}

// The rules run on through the text, so they are stated anew where a block is entered in another state.
static bool needs_new_rules(const Finisher *finisher, bool in_frame) {
    return (finisher->describes_frame != in_frame || finisher->describes_saves != in_frame) &&
           !has_empty_frame(finisher);
}

static void restate_rules(Finisher *finisher, bool in_frame) {
    if (!needs_new_rules(finisher, in_frame))
        return;
    if (in_frame && finisher->plan.needs->has_frame_pointer)
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RBP, 2 * finisher->word);
    else if (finisher->describes_frame != in_frame)
        describe_depth(&finisher->plan, in_frame ? finisher->plan.pushed + finisher->plan.allotted : finisher->word);
    int32_t depth = finisher->word;
    if (finisher->describes_saves != in_frame) {
        REG_EACH (reg, finisher->saved) {
            depth += finisher->word;
            emit_frame_rule(&finisher->plan, in_frame ? MIR_CFI_OFFSET : MIR_CFI_RESTORE, reg, -depth);
        }
    }
    finisher->describes_frame = finisher->describes_saves = in_frame;
}

static void emit_branch(Finisher *finisher, unsigned condition, Block if_true, Block if_false, Block next) {
    if (condition == X86_ORDERED_E || (if_true == next && condition != X86_UNORDERED_NE)) {
        condition ^= 1;
        SWAP(Block, if_true, if_false);
    }
    if (condition == X86_UNORDERED_NE) {
        emit_jump(finisher, X86_JCC, X86_P, if_true);
        emit_branch(finisher, X86_NE, if_true, if_false, next);
        return;
    }
    emit_jump(finisher, X86_JCC, condition, if_true);
    if (if_false != next)
        emit_jump(finisher, X86_JMP, 0, if_false);
}

static bool protects_branches(const Finisher *finisher) {
    return finisher->plan.options->cf_protection & CF_PROTECT_BRANCH;
}

// i386's epilogue undoes every rule, so they are kept for the block that follows.
static void emit_exit(Finisher *finisher, const MirBlock *block, MirInstr exit, Block next) {
    MirFunction *function = finisher->plan.function;
    bool resumes = is_i386(finisher) && block->has_frame && !has_empty_frame(finisher) && next &&
                   starts_in_frame(mir_block(function, next));
    if (resumes)
        plan_emit(&finisher->plan, MIR_CFI_REMEMBER);
    if (block->has_frame)
        emit_epilogue(finisher, function->effects.items[exit.effects].reads);
    exit.op = exit.op == MIR_TAIL_CALL ? X86_JMP : exit.immediate ? X86_RET_POP : X86_RET;
    *mir_emit(function) = exit;
    if (resumes) {
        plan_emit(&finisher->plan, MIR_CFI_RECALL);
        finisher->describes_frame = finisher->describes_saves = true;
    }
}

static void emit_terminator(Finisher *finisher, const MirBlock *block, MirInstr terminator, Block next) {
    finisher->plan.location = terminator.location;
    switch (terminator.op) {
    case MIR_JUMP:
        if (mir_successor(block, 0) != next)
            emit_jump(finisher, X86_JMP, 0, mir_successor(block, 0));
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
            plan_emit(&finisher->plan, X86_UD2);
        return;
    case MIR_RETURN:
    case MIR_TAIL_CALL:
        emit_exit(finisher, block, terminator, next);
        return;
    default:
        terminator.op = terminator.op == MIR_TABLE_JUMP && protects_branches(finisher) ? X86_JMP_NOTRACK : X86_JMP;
    }
    *mir_emit(finisher->plan.function) = terminator;
}

// ---- What only i386 has ----

static int32_t current_depth(const Finisher *finisher, const MirBlock *block) {
    return block->has_frame ? finisher->plan.pushed + finisher->plan.allotted - finisher->lift : finisher->word;
}

// The flags are dead around a call.
static void lift_to(Finisher *finisher, const MirBlock *block, int32_t lift) {
    if (lift == finisher->lift)
        return;
    emit_on(finisher, lift > finisher->lift ? X86_ADD : X86_SUB, X86_RSP, abs(lift - finisher->lift));
    finisher->lift = lift;
    describe_depth(&finisher->plan, current_depth(finisher, block));
}

static void emit_lifted(Finisher *finisher, MirInstr instr) {
    if (instr.address.kind && instr.operands[MIR_BASE].role && instr.operands[MIR_BASE].reg == X86_RSP)
        instr.address.offset -= finisher->lift;
    *mir_emit(finisher->plan.function) = instr;
}

static void emit_argument(Finisher *finisher, const MirBlock *block, MirInstr push) {
    int32_t offset = (int32_t)(push.immediate >> X86_ARGUMENT_OFFSET_SHIFT);
    push.immediate = sign_extend((uint64_t)push.immediate, 32);
    if (offset == 0 && finisher->lift == 0 && push.operands[0].role) { // Shorter than lifting and pushing.
        MirInstr *store = plan_emit(&finisher->plan, X86_MOV);
        store->operands[1] = push.operands[0];
        mir_set_base(store, X86_RSP, 0);
        return;
    }
    lift_to(finisher, block, offset + finisher->word);
    push.op = X86_PUSH;
    emit_lifted(finisher, push);
    finisher->lift = offset;
    describe_depth(&finisher->plan, current_depth(finisher, block));
}

// A call of the next instruction does not upset the prediction of returns, nor the shadow stack.
static void emit_got_address(Finisher *finisher, const MirBlock *block, MirInstr add) {
    enum { POP_SIZE = 1 };
    plan_emit(&finisher->plan, X86_CALL_NEXT);
    describe_depth(&finisher->plan, current_depth(finisher, block) + finisher->word);
    emit_on(finisher, X86_POP, add.operands[0].reg, 0);
    describe_depth(&finisher->plan, current_depth(finisher, block));
    add.immediate = POP_SIZE;
    *mir_emit(finisher->plan.function) = add;
}

static void emit_for_i386(Finisher *finisher, const MirBlock *block, const MirInstr *instr) {
    finisher->plan.location = instr->location;
    if (instr->op == X86_ARGUMENT) {
        emit_argument(finisher, block, *instr);
    } else if (instr->op == X86_ADD_GOT) {
        emit_got_address(finisher, block, *instr);
    } else if (instr->op == X86_CALL) {
        lift_to(finisher, block, 0);
        *mir_emit(finisher->plan.function) = *instr;
        finisher->lift = (int32_t)instr->immediate;
        if (finisher->lift)
            describe_depth(&finisher->plan, current_depth(finisher, block));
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
    MirFunction *function = finisher->plan.function;
    MirInstr *last = mir_terminator(block);
    bool is_single = last->op == MIR_JUMP || (last->op == MIR_BRANCH && last->condition < X86_CONDITION_COUNT &&
                                              (mir_successor(block, 0) == next || mir_successor(block, 1) == next));
    if (!is_single || block->opens_frame || protects_branches(finisher) || needs_new_rules(finisher, block->has_frame))
        return false;
    emit_terminator(finisher, block, *last, next);
    if (function->next == function->run)
        block->count--;
    else
        *last = *--function->next;
    return true;
}

static void finish_block(Finisher *finisher, Block number, Block next) {
    MirFunction *function = finisher->plan.function;
    MirBlock *block = mir_block(function, number);
    x86_apply_peepholes(function, block);
    bool expands = false;
    MIR_EACH_INSTR (instr, block) {
        expands |= moves_stack_pointer(instr);
        if (instr->address.kind == MIR_AT_SLOT || instr->address.kind == MIR_AT_INCOMING)
            resolve_address(finisher, instr, block->has_frame);
    }
    VEC_PUSH(function->arena, finisher->order, number);
    if (!expands && finish_in_place(finisher, block, next))
        return;

    const MirBlock old = *block;
    finisher->open = number;
    finisher->plan.location = NO_LOCATION;
    restate_rules(finisher, starts_in_frame(&old));
    if (protects_branches(finisher) && is_indirect_target(number, &old))
        plan_emit(&finisher->plan, is_i386(finisher) ? X86_ENDBR32 : X86_ENDBR64);
    if (old.opens_frame)
        emit_prologue(finisher);
    for (const MirInstr *instr = old.instrs; instr != mir_terminator(&old); instr++) {
        if (expands)
            emit_for_i386(finisher, &old, instr);
        else
            *mir_emit(function) = *instr;
        if (instr->op == X86_CALL && instr->flags & MIR_RETURNS_TWICE && protects_branches(finisher))
            plan_emit(&finisher->plan, is_i386(finisher) ? X86_ENDBR32 : X86_ENDBR64);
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
    Finisher finisher = {.plan = new_frame_plan(function, X86_RSP)};
    finisher.word = finisher.plan.word_size;
    plan_frame(&finisher);
    publish_frame(&finisher.plan, 2 * finisher.word);
    resolve_asm_slots(&finisher.plan);
    const IndexVec order = function->order;
    VEC_RESERVE(function->arena, finisher.order, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        finish_block(&finisher, order.items[i], i + 1 < order.count ? order.items[i + 1] : NO_BLOCK);
    function->order = finisher.order;
}
