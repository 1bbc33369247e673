// The parts of finishing a function that are the same for every target.
#include "codegen/finish.h"

#include "codegen/legalize.h"
#include "support/context.h"
#include "support/diagnostics.h"

// Leaves room for the offsets that selection adds to a slot's.
enum { LARGEST_FRAME = INT32_MAX - (32 << 20) };
// For more pages than this, a loop is shorter.
enum { MOST_UNROLLED_PROBES = 4 };

// Only a function that no other can replace, at link or at load time, speaks for its symbol.
void summarize_function(MirFunction *function, RegSet scratch) {
    const IrFunction *ir = function->ir;
    const FrameNeeds *needs = function->needs;
    if (ir->options.level == 0 || ir->asms.count || ir->calls_returns_twice || ir->symbol->is_kept ||
        !ir_definition_is_final(ir->module, ir->symbol) || !ir_binds_locally(ir->module, ir->symbol))
        return;
    function->summaries.items[ir->symbol->index] = (MirSummary){
        .spared = ~(function->frame.written | needs->tail_writes | scratch),
        .takes_any_alignment = !needs->aligns_calls && !needs->moves_stack_pointer &&
                               function->frame.locals_alignment <= ir_type_size(ir->module->size_type),
    };
}

FramePlan new_frame_plan(MirFunction *function, Reg stack_pointer, Reg frame_pointer) {
    const FrameNeeds *needs = function->needs;
    return (FramePlan){
        .function = function,
        .needs = needs,
        .options = &function->ir->options,
        .stack_pointer = stack_pointer,
        .frame_pointer = frame_pointer,
        .parameters_use_pointer = needs->has_frame_pointer,
        .word_size = (uint8_t)ir_type_size(function->ir->module->size_type),
        .realigns = needs->stack_alignment > usual_stack_alignment(function),
    };
}

void check_frame_size(const FramePlan *plan, uint64_t size) {
    if (size > LARGEST_FRAME)
        fatal_error(plan->function->context, plan->function->ir->symbol->location,
                    "the function's local variables take more than 2 GB");
}

void publish_frame(const FramePlan *plan) {
    MirFrame *frame = &plan->function->frame;
    frame->locals_base = plan->locals_base;
    frame->locals_offset = plan->locals_offset;
    frame->base_depth = plan->locals_base == plan->stack_pointer ? stack_depth(plan, true) : plan->pointer_depth;
    frame->is_realigned = plan->realigns;
}

static void resolve_slot(const FramePlan *plan, MirInstr *instr) {
    uint32_t slot = instr->address.anchor;
    int32_t offset = instr->address.offset + (int32_t)plan->function->slots.items[slot].offset;
    mir_set_base(instr, plan->locals_base, plan->locals_offset + offset);
    instr->address.anchor = slot + 1; // For -fverbose-asm.
}

void resolve_frame_address(const FramePlan *plan, MirInstr *instr, bool has_frame) {
    if (instr->address.kind == MIR_AT_SLOT)
        resolve_slot(plan, instr);
    else if (plan->parameters_use_pointer)
        mir_set_base(instr, plan->frame_pointer, plan->pointer_depth + instr->address.offset);
    else
        mir_set_base(instr, plan->stack_pointer, stack_depth(plan, has_frame) + instr->address.offset);
}

MirInstr *plan_emit(FramePlan *plan, unsigned op) {
    return mir_emit_op(plan->function, op, plan->word_size, plan->location);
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

void describe_pointer(FramePlan *plan) {
    emit_frame_rule(plan, MIR_CFI_DEF_CFA, plan->frame_pointer, plan->pointer_depth);
}

int32_t allot_frame(FramePlan *plan, const StackSteps *steps) {
    int32_t pages = plan->options->stack_clash_protection ? plan->allotted / PROBE_INTERVAL : 0;
    int32_t done = pages * PROBE_INTERVAL;
    if (pages > MOST_UNROLLED_PROBES) {
        done = steps->probe_in_loop(plan, done);
    } else {
        for (int32_t depth = plan->pushed; depth < plan->pushed + done; depth += PROBE_INTERVAL) {
            steps->move(plan, depth, depth + PROBE_INTERVAL);
            steps->probe(plan);
        }
    }
    steps->move(plan, plan->pushed + done, stack_depth(plan, true));
    return plan->allotted - done;
}

typedef struct {
    FramePlan *plan;
    const FinishRules *rules;

    bool describes_frame; // What the unwind rules say at this point of the text.
} BlockWalk;

static void emit_jump(BlockWalk *walk, Block target, Block next) {
    if (target != next)
        plan_emit(walk->plan, walk->rules->jump)->address = block_address(target);
}

static void emit_branch(BlockWalk *walk, const MirBlock *block, MirInstr branch, Block next) {
    unsigned taken = jumping_successor(block, next);
    branch.condition ^= taken;
    branch.address = block_address(mir_successor(block, taken));
    walk->rules->emit_branch(walk->plan, branch);
    emit_jump(walk, mir_successor(block, !taken), next);
}

static void emit_exit(BlockWalk *walk, const MirBlock *block, MirInstr exit, Block next) {
    bool closes = block->has_frame && !has_empty_frame(walk->plan);
    bool resumes = closes && next && starts_in_frame(mir_block(walk->plan->function, next));
    if (resumes)
        plan_emit(walk->plan, MIR_CFI_REMEMBER);
    bool leaves_rules = walk->rules->emit_exit(walk->plan, exit, closes);
    if (resumes)
        plan_emit(walk->plan, MIR_CFI_RECALL);
    walk->describes_frame = resumes || leaves_rules;
}

static void emit_terminator(BlockWalk *walk, const MirBlock *block, Block next) {
    MirInstr terminator = *mir_terminator(block);
    walk->plan->location = terminator.location;
    switch (terminator.op) {
    case MIR_JUMP:
        emit_jump(walk, mir_successor(block, 0), next);
        break;
    case MIR_BRANCH:
        emit_branch(walk, block, terminator, next);
        break;
    case MIR_UNREACHABLE:
        // Nothing may fall off the end into another function. Unwinders look up the byte before a return address.
        if (!next && !(block->count > 1 && mir_terminator(block)[-1].flags & MIR_CALLS))
            plan_emit(walk->plan, walk->rules->trap);
        break;
    case MIR_RETURN:
    case MIR_TAIL_CALL:
        emit_exit(walk, block, terminator, next);
        break;
    default:
        walk->rules->emit_branch(walk->plan, terminator);
    }
}

static void restate_rules(BlockWalk *walk, bool in_frame) {
    FramePlan *plan = walk->plan;
    if (in_frame && plan->needs->has_frame_pointer)
        describe_pointer(plan);
    else
        emit_frame_rule(plan, MIR_CFI_DEF_CFA, plan->stack_pointer, stack_depth(plan, in_frame));
    walk->rules->restate_saves(plan, in_frame ? MIR_CFI_OFFSET : MIR_CFI_RESTORE);
}

void finish_blocks(FramePlan *plan, const FinishRules *rules) {
    MirFunction *function = plan->function;
    BlockWalk walk = {plan, rules, .describes_frame = false};
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block number = function->order.items[i];
        MirBlock *block = mir_block(function, number);
        plan->location = NO_LOCATION;
        // The rules run on through the text, so they are stated anew where a block is entered in another state.
        if (walk.describes_frame != starts_in_frame(block) && !has_empty_frame(plan))
            restate_rules(&walk, starts_in_frame(block));
        rules->emit_body(plan, number);
        walk.describes_frame = block->has_frame;
        emit_terminator(&walk, block, i + 1 < function->order.count ? function->order.items[i + 1] : NO_BLOCK);
        mir_close_block(function, block);
    }
}
