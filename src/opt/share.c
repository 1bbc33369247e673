// Partial redundancies: lets the paths that meet or part at a block share a computation.
//
//     if (c) x = a / b;  y = a / b;               =>    if (c) y = x = a / b; else y = a / b;
//     if (c) f(p->x + 1); else g(p->x + 1);       =>    t = p->x + 1; if (c) f(t); else g(t);
#include "ir/alias.h"
#include "opt/passes.h"

// How many instructions at the head of each arm are compared, how many ways into a join, and how many equal
// computations elsewhere.
enum { MOST_COMPARED = 12, MOST_PREDECESSORS = 4, MOST_TWINS = 8 };

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const IrDominators *tree;
    Map latest;  // By ir_hash: the last costly instruction with it.
    Value *twin; // By value: the one before it with the same hash.
    uint32_t count;
} Sharer;

// The next instruction from `value` on that could as well run before the block, or NO_VALUE. Nothing passes an effect.
static Value next_hoistable(const IrFunction *function, Value value, Block block, unsigned *budget) {
    for (; *budget; --*budget, value = ir_instr(function, value)->next) {
        IrInstr *instr = ir_instr(function, value);
        if (!ir_op_is(instr->op, OP_PURE) && (instr->op != IR_LOAD || !is_plain_access(instr)))
            return NO_VALUE;
        ir_resolve_operands(function, instr);
        bool is_ready = instr->op != IR_CMP && instr->op != IR_FCMP;
        IR_EACH_OPERAND (operand, instr)
            is_ready &= ir_instr(function, *operand)->block != block;
        if (is_ready) {
            --*budget;
            return value;
        }
    }
    return NO_VALUE;
}

static Value find_twin(const IrFunction *function, Value value, Block block) {
    unsigned budget = MOST_COMPARED;
    Value other = next_hoistable(function, ir_block(function, block)->first, block, &budget);
    while (other && !ir_same_computation(ir_instr(function, value), ir_instr(function, other)))
        other = next_hoistable(function, ir_instr(function, other)->next, block, &budget);
    return other;
}

static bool hoist_common_heads(IrFunction *function, Block block) {
    if (ir_terminator(function, block)->op != IR_BRANCH)
        return false;
    Block left = ir_successor(function, block, 0);
    Block right = ir_successor(function, block, 1);
    if (ir_block(function, left)->predecessors.count != 1 || ir_block(function, right)->predecessors.count != 1)
        return false;
    // Above the branch's comparison, where that is last, so that the two stay together.
    Value branch = ir_block(function, block)->last;
    Value test = ir_arg(function, branch, 0);
    bool changed = false;
    unsigned budget = MOST_COMPARED;
    for (Value next = ir_block(function, left)->first, value;
         (value = next_hoistable(function, next, left, &budget));) {
        next = ir_instr(function, value)->next;
        Value twin = find_twin(function, value, right);
        if (!twin)
            continue;
        bool passes_test = ir_op(function, test) == IR_CMP && ir_instr(function, test)->next == branch;
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            passes_test &= *operand != test;
        test = passes_test ? test : NO_VALUE;
        ir_instr(function, value)->flags &= ir_instr(function, twin)->flags;
        ir_move(function, value, block, passes_test ? test : branch);
        ir_replace(function, twin, value);
        changed = true;
    }
    return changed;
}

// Keeping a value in a register across a join costs about as much as a simple operation.
static bool is_costly(const IrInstr *instr) {
    return (instr->op >= IR_MUL && instr->op <= IR_UMULH) || (instr->op >= IR_FADD && instr->op <= IR_FDIV) ||
           instr->op == IR_FSQRT;
}

static Value available_after(const Sharer *sharer, const IrInstr *instr, Block block) {
    Value value = (Value)map_get(&sharer->latest, ir_hash(instr)).number;
    for (unsigned i = 0; i < MOST_TWINS && value; i++, value = sharer->twin[value]) {
        const IrInstr *other = ir_instr(sharer->function, value);
        if (ir_same_computation(instr, other) && ir_dominates(sharer->tree, other->block, block))
            return value;
    }
    return NO_VALUE;
}

// The instruction as it would be on one way into its block. Fails if an operand is computed in the block.
static bool translate(const IrFunction *function, IrInstr *instr, uint32_t predecessor) {
    IR_EACH_OPERAND (operand, instr) {
        const IrInstr *source = ir_instr(function, *operand);
        if (source->block == instr->block && source->op != IR_PHI)
            return false;
        *operand = ir_value_on_edge(function, *operand, (IrEdge){instr->block, predecessor, 0});
    }
    return true;
}

// One way in may lack the value.
static bool join_earlier_values(Sharer *sharer, Value value) {
    IrFunction *function = sharer->function;
    Block block = ir_instr(function, value)->block;
    uint32_t count = ir_block(function, block)->predecessors.count;
    Value values[MOST_PREDECESSORS];
    IrInstr lacking = {.op = IR_NOP};
    for (uint32_t i = 0; i < count; i++) {
        IrInstr instr = *ir_instr(function, value);
        Block from = ir_predecessor(function, block, i);
        if (!translate(function, &instr, i) || ir_dominates(sharer->tree, block, from))
            return false;
        values[i] = available_after(sharer, &instr, from);
        if (!values[i] && (lacking.op != IR_NOP || ir_terminator(function, from)->op > IR_SWITCH))
            return false;
        lacking = values[i] ? lacking : instr;
    }
    Value phi = ir_add_phi(function, block, ir_type_of(function, value));
    for (uint32_t i = 0; i < count; i++) {
        IrEdge edge = ir_block(function, block)->predecessors.items[i];
        if (!values[i]) {
            Block from = ir_block_on_edge(function, edge);
            values[i] = ir_insert(function, &lacking, from, ir_block(function, from)->last,
                                  debug_out_of_order(function, function->locations[value]));
        }
        ir_instr(function, values[i])->flags &= ir_instr(function, value)->flags;
        ir_instr(function, phi)->list[i] = values[i];
    }
    ir_replace(function, value, phi);
    return true;
}

// Splitting an edge gives the join a predecessor that the dominator tree does not know, so it ends the work there.
static bool share_at_join(Sharer *sharer, Block block) {
    IrFunction *function = sharer->function;
    uint32_t version = function->graph_version;
    uint32_t count = ir_block(function, block)->predecessors.count;
    bool is_sure_to_run = true;
    bool changed = false;
    IR_EACH_INSTR (value, function, block) {
        IrInstr *instr = ir_instr(function, value);
        is_sure_to_run &= instr->op != IR_CALL && instr->op != IR_ASM &&
                          !(ir_op_is(instr->op, OP_UPDATES) && !is_plain_access(instr));
        if (!is_costly(instr) || value >= sharer->count)
            continue;
        ir_resolve_operands(function, instr);
        if (is_sure_to_run && count >= 2 && count <= MOST_PREDECESSORS && version == function->graph_version &&
            join_earlier_values(sharer, value)) {
            changed = true;
            continue;
        }
        uint64_t *latest =
            &map_slot(sharer->optimizer->scratch, &sharer->latest, ir_hash(ir_instr(function, value)))->number;
        sharer->twin[value] = (Value)*latest;
        *latest = value;
    }
    return changed;
}

bool share_computations(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_BRANCH))
        return false;
    Sharer sharer = {optimizer, function, opt_dominators(optimizer), .count = function->instr_count};
    sharer.twin = NEW_UNSET_ARRAY(optimizer->scratch, Value, function->instr_count);
    const IrOrder *order = &sharer.tree->order;
    bool changed = false;
    for (uint32_t i = order->count; i-- > 0;)
        changed |= hoist_common_heads(function, order->blocks[i]);
    for (uint32_t i = 0; i < order->count; i++)
        changed |= share_at_join(&sharer, order->blocks[i]);
    return changed;
}
