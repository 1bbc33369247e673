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
// Over-aligned locals are reached from the aligned rsp, or from a copy of it if it moves.
#include "codegen/finish.h"
#include "codegen/legalize.h"
#include "codegen/repeats.h"
#include "target/x86/machine.h"

enum {
    WORD = 8,
    RED_ZONE = 128,
    MOST_UNROLLED_PROBES = 4, // Beyond that, a loop is shorter.
};

typedef struct {
    FramePlan plan;
    RegSet saved; // Pushed by the prologue, the frame pointer aside.

    IndexVec order; // As it will be, with the blocks that are added.
    Block open;     // The block that is being emitted.
    // What the unwind rules say at this point of the text.
    bool describes_frame, describes_saves;
} Finisher;

static void plan_frame(Finisher *finisher) {
    const MirFrame *frame = &finisher->plan.function->frame;
    const FrameNeeds *info = finisher->plan.needs;
    finisher->saved = (frame->written | frame->reserved) & X86_CALLEE_SAVED;
    if (info->has_frame_pointer)
        finisher->saved &= ~reg_bit(X86_RBP);
    finisher->plan.pushed = WORD * (1 + info->has_frame_pointer + __builtin_popcountll(finisher->saved));

    bool is_leaf = !frame->has_calls && !info->moves_stack_pointer;
    bool is_aligned = (frame->has_calls && info->aligns_calls) || info->moves_stack_pointer || finisher->plan.realigns;
    uint64_t alignment = is_aligned ? info->stack_alignment : MAX(frame->locals_alignment, WORD);
    uint64_t arguments = align_up(frame->outgoing_size, alignment);
    uint64_t above = finisher->plan.realigns ? 0 : (uint64_t)finisher->plan.pushed;
    uint64_t size = align_up(above + arguments + frame->locals_size, alignment) - above;
    check_frame_size(&finisher->plan, size);
    bool in_red_zone = is_leaf && !finisher->plan.realigns && finisher->plan.options->red_zone && size <= RED_ZONE;
    finisher->plan.allotted = in_red_zone ? 0 : (int32_t)size;
    if (frame->uses_frame_pointer) {
        finisher->plan.locals_base = X86_RBP;
        finisher->plan.locals_offset = 2 * WORD - finisher->plan.pushed - (int32_t)(size - arguments);
    } else {
        finisher->plan.locals_base = info->moves_stack_pointer ? X86_LOCALS_POINTER : X86_RSP;
        finisher->plan.locals_offset = in_red_zone ? -(int32_t)size : (int32_t)arguments;
    }
}

static void resolve_address(const Finisher *finisher, MirInstr *instr, bool has_frame) {
    int32_t offset = instr->address.offset;
    if (instr->address.kind == MIR_AT_SLOT) {
        resolve_slot(&finisher->plan, instr);
    } else if (finisher->plan.needs->has_frame_pointer) {
        mir_set_base(instr, X86_RBP, 2 * WORD + offset);
    } else {
        mir_set_base(instr, X86_RSP, (has_frame ? finisher->plan.pushed + finisher->plan.allotted : WORD) + offset);
    }
    if (instr->op == X86_LEA && instr->address.offset == 0 && !instr->operands[MIR_INDEX].role) {
        MirInstr move = {.op = X86_MOV, .size = instr->size, .location = instr->location};
        move.operands[0] = instr->operands[0];
        move.operands[1] = instr->operands[MIR_BASE];
        *instr = move;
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
// r11 is free at the function's entry, where a frame with a loop opens.
static int32_t emit_probes(Finisher *finisher) {
    int32_t pages = finisher->plan.allotted / PROBE_INTERVAL;
    int32_t bytes = pages * PROBE_INTERVAL;
    if (pages <= MOST_UNROLLED_PROBES) {
        for (int32_t i = 1; i <= pages; i++)
            emit_probe_step(finisher, finisher->plan.pushed + i * PROBE_INTERVAL);
        return bytes;
    }
    mir_set_base(emit_on(finisher, X86_LEA, X86_R11, 0), X86_RSP, -bytes);
    if (!finisher->plan.needs->has_frame_pointer)
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_R11, finisher->plan.pushed + bytes);
    continue_in_new_block(finisher);
    emit_probe_step(finisher, 0);
    emit_on(finisher, X86_CMP, X86_RSP, 0)->operands[1] = mir_use(X86_R11);
    emit_jump(finisher, X86_JCC, X86_NE, finisher->open);
    continue_in_new_block(finisher);
    describe_depth(&finisher->plan, finisher->plan.pushed + bytes);
    return bytes;
}

static void emit_prologue(Finisher *finisher) {
    int32_t depth = WORD;
    if (finisher->plan.needs->has_frame_pointer) {
        depth += WORD;
        emit_on(finisher, X86_PUSH, X86_RBP, 0);
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RSP, depth);
        emit_frame_rule(&finisher->plan, MIR_CFI_OFFSET, X86_RBP, -depth);
        emit_move(finisher, X86_RBP, X86_RSP);
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RBP, depth);
    }
    REG_EACH (reg, finisher->saved) {
        depth += WORD;
        emit_on(finisher, X86_PUSH, reg, 0);
        describe_depth(&finisher->plan, depth);
        emit_frame_rule(&finisher->plan, MIR_CFI_OFFSET, reg, -depth);
    }
    if (finisher->plan.realigns)
        emit_on(finisher, X86_AND, X86_RSP, -(int64_t)finisher->plan.needs->stack_alignment);
    int32_t rest =
        finisher->plan.allotted - (finisher->plan.options->stack_clash_protection ? emit_probes(finisher) : 0);
    if (rest == WORD) // One byte, where `sub` takes four.
        emit_on(finisher, X86_PUSH, X86_RAX, 0);
    else if (rest)
        emit_on(finisher, X86_SUB, X86_RSP, rest);
    if (rest)
        describe_depth(&finisher->plan, finisher->plan.pushed + finisher->plan.allotted);
    if (finisher->plan.options->stack_clash_protection && finisher->plan.needs->moves_stack_pointer)
        mir_set_base(plan_emit(&finisher->plan, X86_OR), X86_RSP, 0);
    if (finisher->plan.locals_base == X86_LOCALS_POINTER)
        emit_move(finisher, X86_LOCALS_POINTER, X86_RSP);
    finisher->describes_frame = finisher->describes_saves = true;
}

// The rules for the saved registers stay true to the end, as signals leave the red zone alone.
static void emit_epilogue(Finisher *finisher, RegSet needed) {
    bool has_frame_pointer = finisher->plan.needs->has_frame_pointer;
    bool is_unknown = finisher->plan.realigns || finisher->plan.needs->moves_stack_pointer;
    bool leaves = has_frame_pointer && !finisher->saved && (is_unknown || finisher->plan.allotted);
    int32_t depth = finisher->plan.pushed;
    if (is_unknown && !leaves) {
        mir_set_base(emit_on(finisher, X86_LEA, X86_RSP, 0), X86_RBP, 2 * WORD - depth);
    } else if (finisher->plan.allotted && !leaves) {
        RegSet idle = finisher->plan.function->frame.written & X86_CALLER_SAVED & X86_GENERAL_REGISTERS & ~needed;
        if (finisher->plan.allotted == WORD && idle)
            emit_on(finisher, X86_POP, first_reg(idle), 0);
        else
            emit_on(finisher, X86_ADD, X86_RSP, finisher->plan.allotted);
        describe_depth(&finisher->plan, depth);
    }
    for (RegSet rest = finisher->saved; rest; rest &= ~reg_bit(floor_log2(rest))) {
        emit_on(finisher, X86_POP, floor_log2(rest), 0);
        depth -= WORD;
        describe_depth(&finisher->plan, depth);
    }
    if (leaves)
        plan_emit(&finisher->plan, X86_LEAVE);
    else if (has_frame_pointer)
        emit_on(finisher, X86_POP, X86_RBP, 0);
    if (has_frame_pointer)
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RSP, WORD);
    finisher->describes_frame = false;
}

static bool has_empty_frame(const Finisher *finisher) {
    return finisher->plan.pushed == WORD && finisher->plan.allotted == 0;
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
        emit_frame_rule(&finisher->plan, MIR_CFI_DEF_CFA, X86_RBP, 2 * WORD);
    else if (finisher->describes_frame != in_frame)
        describe_depth(&finisher->plan, in_frame ? finisher->plan.pushed + finisher->plan.allotted : WORD);
    int32_t depth = WORD;
    if (finisher->describes_saves != in_frame) {
        REG_EACH (reg, finisher->saved) {
            depth += WORD;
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
        if (block->has_frame)
            emit_epilogue(finisher, finisher->plan.function->effects.items[terminator.effects].reads);
        terminator.op = terminator.op == MIR_RETURN ? X86_RET : X86_JMP;
        break;
    default:
        terminator.op = terminator.op == MIR_TABLE_JUMP && protects_branches(finisher) ? X86_JMP_NOTRACK : X86_JMP;
    }
    *mir_emit(finisher->plan.function) = terminator;
}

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
    MIR_EACH_INSTR (instr, block) {
        if (instr->address.kind == MIR_AT_SLOT || instr->address.kind == MIR_AT_INCOMING)
            resolve_address(finisher, instr, block->has_frame);
    }
    VEC_PUSH(function->arena, finisher->order, number);
    if (finish_in_place(finisher, block, next))
        return;

    const MirBlock old = *block;
    finisher->open = number;
    finisher->plan.location = NO_LOCATION;
    restate_rules(finisher, starts_in_frame(&old));
    if (protects_branches(finisher) && is_indirect_target(number, &old))
        plan_emit(&finisher->plan, X86_ENDBR64);
    if (old.opens_frame)
        emit_prologue(finisher);
    for (const MirInstr *instr = old.instrs; instr != mir_terminator(&old); instr++) {
        *mir_emit(function) = *instr;
        if (instr->op == X86_CALL && instr->flags & MIR_RETURNS_TWICE && protects_branches(finisher))
            plan_emit(&finisher->plan, X86_ENDBR64);
    }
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
    plan_frame(&finisher);
    const IndexVec order = function->order;
    VEC_RESERVE(function->arena, finisher.order, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        finish_block(&finisher, order.items[i], i + 1 < order.count ? order.items[i + 1] : NO_BLOCK);
    function->order = finisher.order;
}
