// Sinking: moves a computation down to the block that needs it, if that runs less often.
//
//     t = a * b;  if (rare) use(t);    =>    if (rare) use(a * b);
//
// A load moves only along blocks that write nothing.
#include "ir/alias.h"
#include "ir/uses.h"
#include "opt/passes.h"

// A move must save at least this share of the runs: it also keeps the operands alive for longer.
#define GREATEST_SHARE_KEPT 0.8f
enum { MOST_USERS = 16, LONGEST_CLIMB = 32, WIDEST_PHI = 1024 };

typedef struct {
    IrFunction *function;
    const IrDominators *tree;
    const IrLoops *nest;
    const float *frequency;
    IrUses uses;
    bool *writes; // By block.
} Sinker;

// The lowest block that dominates every use; a phi uses its operand at the end of the predecessor.
static Block latest_block(const Sinker *sinker, Value value, Block home) {
    Block latest = NO_BLOCK;
    IR_EACH_USER (user, &sinker->uses, value) {
        const IrInstr *instr = ir_instr(sinker->function, *user);
        uint32_t count = instr->op == IR_PHI ? instr->count : 1;
        if (count > WIDEST_PHI)
            return home;
        for (uint32_t i = 0; i < count && latest != home; i++) {
            if (instr->op == IR_PHI && instr->list[i] != value)
                continue;
            Block block = instr->op == IR_PHI ? ir_predecessor(sinker->function, instr->block, i) : instr->block;
            latest = latest ? ir_common_dominator(sinker->tree, latest, block) : block;
        }
    }
    return latest ? latest : home;
}

static Block best_block(const Sinker *sinker, Block home, Block latest, bool is_load) {
    const IrLoop *loop = sinker->nest->innermost[home];
    Block best = home;
    unsigned climbed = 0;
    for (Block block = latest; block != home; block = sinker->tree->nodes[block].parent) {
        if (++climbed > LONGEST_CLIMB || ir_block(sinker->function, block)->is_pinned)
            return home;
        // What lies below a join or a write is out of a load's reach.
        if (is_load && sinker->writes[block])
            best = home;
        bool is_cheaper = sinker->frequency[block] < (best == home ? GREATEST_SHARE_KEPT : 1) * sinker->frequency[best];
        if (is_load && ir_block(sinker->function, block)->predecessors.count != 1)
            best = home;
        else if (is_cheaper && sinker->nest->innermost[block] == loop)
            best = block;
    }
    return best;
}

static bool sink_block(Sinker *sinker, Block block) {
    IrFunction *function = sinker->function;
    bool changed = false;
    for (Value value = ir_block(function, block)->last, previous; value; value = previous) {
        const IrInstr *instr = ir_instr(function, value);
        bool is_load = instr->op == IR_LOAD && is_plain_access(instr);
        previous = instr->previous;
        sinker->writes[block] |= ir_op_is(instr->op, OP_UPDATES) && !is_load;
        if (!(is_load ? !sinker->writes[block] : ir_op_is(instr->op, OP_PURE)) ||
            ir_block(function, block)->successors.count < 2 || ir_use_count(&sinker->uses, value) > MOST_USERS)
            continue;
        Block best = best_block(sinker, block, latest_block(sinker, value, block), is_load);
        if (best != block) {
            ir_move(function, value, best, ir_first_after_phis(function, best));
            changed = true;
        }
    }
    return changed;
}

// Users move before their operands, which can then follow.
bool sink_computations(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_BRANCH))
        return false;
    Sinker sinker = {function, .frequency = opt_frequencies(optimizer)};
    sinker.tree = opt_dominators(optimizer);
    sinker.nest = opt_loops(optimizer);
    sinker.uses = ir_uses(function, optimizer->scratch);
    sinker.writes = NEW_ARRAY(optimizer->scratch, bool, function->blocks.count);
    bool changed = false;
    for (uint32_t i = sinker.tree->order.count; i-- > 0;)
        changed |= sink_block(&sinker, sinker.tree->order.blocks[i]);
    return changed;
}
