// Unswitching: a test that comes out the same in every iteration is made once, and picks one of two loops.
//
//     do { if (c) a; else b; } while (t)    =>    if (c) do a; while (t); else do b; while (t)
#include "opt/loop_form.h"
#include "opt/passes.h"

// The cost of a loop that may be doubled, at -O2 and at -O3.
enum { LARGEST_LOOP = 20, LARGEST_LOOP_EAGERLY = 100 };

typedef struct {
    const Loop *loop;
    Block block;
    Value condition; // In the preheader.
} Unswitching;

// A comparison is left beside its branch when its operands are hoisted.
static bool is_invariant_test(const Loop *loop, Value condition) {
    const IrInstr *instr = ir_instr(loop->function, condition);
    return is_invariant(loop, condition) ||
           (instr->op == IR_CMP && is_invariant(loop, instr->arg[0]) && is_invariant(loop, instr->arg[1]));
}

// Of the branches that every iteration reaches, the first.
static Block find_invariant_branch(const Loop *loop) {
    LOOP_EACH_BLOCK(block, loop) {
        const IrInstr *end = ir_terminator(loop->function, block);
        if (end->op == IR_BRANCH && is_invariant_test(loop, end->arg[0]) &&
            ir_dominates(loop->tree, block, loop->latch))
            return block;
    }
    return NO_BLOCK;
}

static bool plan(const Loop *loop, Unswitching *unswitching) {
    IrFunction *function = loop->function;
    bool is_eager = function->options.level >= 3;
    Block block = loop->preheader && loop->shape->is_innermost ? find_invariant_branch(loop) : NO_BLOCK;
    if (!block || loop_copy_cost(loop, is_eager ? LARGEST_LOOP_EAGERLY : LARGEST_LOOP) == UINT32_MAX ||
        (!is_eager && loop_has_calls(loop)) || !opt_may_transform(loop->optimizer))
        return false;
    Value branch = ir_block(function, block)->last;
    Value condition = ir_arg(function, branch, 0);
    IrBuilder builder = preheader_builder(loop);
    if (!is_invariant(loop, condition))
        condition = ir_build(&builder, *ir_instr(function, condition));
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, branch, "test moved out of the loop, which is split in two");
    *unswitching = (Unswitching){loop, block, condition};
    return true;
}

static void unswitch(const Unswitching *unswitching, Duplicator *duplicator) {
    const Loop *loop = unswitching->loop;
    IrFunction *function = loop->function;
    const Block *copies = copy_loop(loop, duplicator);
    add_twin_edge(function, loop->preheader, ir_block(function, loop->preheader)->successors.items[0], copies[0]);
    ir_rewrite(function, ir_block(function, loop->preheader)->last,
               (IrInstr){.op = IR_BRANCH, .arg = {unswitching->condition}});
    ir_keep_only_successor(function, unswitching->block, 0);
    ir_keep_only_successor(function, copy_of(loop, copies, unswitching->block), 1);
}

bool unswitch_loops(Optimizer *optimizer) {
    if (opt_for_size(optimizer))
        return false;
    LoopVec loops = find_loops(optimizer);
    VEC(Unswitching) unswitchings = {0};
    VEC_EACH (const Loop, loop, loops) {
        Unswitching unswitching;
        if (plan(loop, &unswitching))
            VEC_PUSH(optimizer->scratch, unswitchings, unswitching);
    }
    Duplicator duplicator = {.optimizer = optimizer};
    VEC_EACH (const Unswitching, unswitching, unswitchings)
        unswitch(unswitching, &duplicator);
    repair_ssa(&duplicator);
    return unswitchings.count > 0;
}
