// Jump threading: where the way into a block decides how it is left, that way gets its own copy of the block, without
// the test.
//
//     if (c) r = 0; else r = f();  if (r) fail();    =>    if (!c && f()) fail();
//
// A path may run through several blocks, but through no loop header, so that loops keep their one entry.
#include "opt/duplicate.h"
#include "opt/facts.h"
#include "opt/passes.h"

// What a path may copy, in the units of instr_cost, to save one test; and what each further test adds.
enum { LONGEST_PATH = 4, MOST_COPIED = 7, MORE_FOR_EACH_TEST = 3 };
// Repairing SSA form after one path can take a walk over the whole function, so paths times blocks stay below this.
enum { REPAIR_BUDGET = 1 << 23 };

typedef struct {
    Block from;
    uint32_t entrance; // The successor of `from` that the path starts with.
    uint32_t length;
    Block blocks[LONGEST_PATH];
    uint32_t exits[LONGEST_PATH];
    Block copy; // Of the first block, once made.
} Path;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    uint16_t *costs; // By block: one more than its cost, once known.
    VEC(Path) paths;
} Threader;

#define NOT_COPIED UINT16_MAX

static uint32_t copying_cost(Threader *threader, const Facts *facts, Block block) {
    const IrFunction *function = threader->function;
    uint16_t *known = &threader->costs[block];
    if (*known)
        return *known - 1u;
    const uint32_t *position = facts->tree->order.position;
    IrOp end = ir_terminator(function, block)->op;
    bool may_copy = (end == IR_JUMP || end == IR_BRANCH || end == IR_SWITCH) && can_duplicate_block(function, block);
    VEC_EACH (const IrEdge, edge, ir_block(function, block)->predecessors)
        may_copy &= position[edge->block] < position[block];
    uint32_t cost = NOT_COPIED - 1;
    if (may_copy)
        cost = MIN(cost, block_cost(function, block) - instr_cost(function, ir_terminator(function, block)));
    *known = (uint16_t)(cost + 1);
    return cost;
}

// Follows the edge for as long as the facts decide the way, and keeps the path up to the last test that it saves.
static void find_path(Threader *threader, Facts *facts, Block from, uint32_t entrance) {
    const IrFunction *function = threader->function;
    Path path = {.from = from, .entrance = entrance};
    IrEdge edge = ir_block(function, from)->successors.items[entrance];
    uint32_t allowance = opt_for_size(threader->optimizer) ? 0 : MOST_COPIED;
    uint32_t cost = 0;
    for (uint32_t length = 0; length < LONGEST_PATH; length++) {
        bool has_test = ir_terminator(function, edge.block)->op != IR_JUMP;
        cost += copying_cost(threader, facts, edge.block);
        if (cost > allowance + has_test)
            break;
        if (length == 0)
            facts_take_edge(facts, from, entrance);
        facts_follow_edge(facts, edge);
        if (has_test && !facts_decide_successor(facts, edge.block, &path.exits[length]))
            break;
        path.blocks[length] = edge.block;
        if (has_test) {
            path.length = length + 1;
            allowance += allowance ? MORE_FOR_EACH_TEST : 1;
        }
        edge = ir_block(function, edge.block)->successors.items[path.exits[length]];
    }
    if (path.length)
        VEC_PUSH(threader->optimizer->scratch, threader->paths, path);
}

static void find_paths(void *client, Facts *facts, Block block) {
    Threader *threader = client;
    const IrFunction *function = threader->function;
    IR_EACH_INSTR (value, function, block)
        facts_pass_instr(facts, ir_instr(function, value));
    if (ir_terminator(function, block)->op > IR_SWITCH)
        return;
    for (uint32_t i = 0; i < ir_block(function, block)->successors.count; i++) {
        if (ir_block(function, ir_successor(function, block, i))->predecessors.count < 2)
            continue;
        uint32_t mark = facts_mark(facts);
        find_path(threader, facts, block, i);
        facts_retract(facts, mark);
    }
}

// An edge on the path may have been threaded itself by now. The path then joins that one.
static void copy_path(Threader *threader, Duplicator *duplicator, Path *path) {
    IrFunction *function = threader->function;
    Block from = path->from;
    uint32_t successor = path->entrance;
    for (uint32_t i = 0; i < path->length && ir_successor(function, from, successor) == path->blocks[i]; i++) {
        Block copy = duplicate_toward(duplicator, path->blocks[i], path->exits[i]);
        redirect_to_twin(function, from, successor, copy);
        path->copy = i == 0 ? copy : path->copy;
        from = copy;
        successor = 0;
    }
}

static uint64_t path_key(const Path *path) {
    uint64_t key = path->blocks[0];
    for (uint32_t i = 0; i < path->length; i++)
        key = hash_mix(key, path->exits[i] + 1);
    return key;
}

static bool same_way(const Path *a, const Path *b) {
    return a->blocks[0] == b->blocks[0] && a->length == b->length &&
           memcmp(a->exits, b->exits, a->length * sizeof *a->exits) == 0;
}

// Later paths are copied first, so that the copies for earlier ones inherit their edges. Paths that go the same way
// share their copy.
bool thread_jumps(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_BRANCH))
        return false;
    Threader threader = {optimizer, function, .costs = NEW_ARRAY(optimizer->scratch, uint16_t, function->blocks.count)};
    walk_with_facts(optimizer, find_paths, &threader);
    threader.paths.count = MIN(threader.paths.count, REPAIR_BUDGET / function->blocks.count);
    Duplicator duplicator = {.optimizer = optimizer};
    Map copied = {0};
    bool changed = false;
    for (uint32_t i = threader.paths.count; i-- > 0 && opt_may_transform(optimizer);) {
        Path *path = &threader.paths.items[i];
        if (opt_wants_remarks(optimizer, REMARK_OPTIMIZED))
            opt_remark(optimizer, REMARK_OPTIMIZED, ir_block(function, path->blocks[path->length - 1])->last,
                       "this test is skipped on the way from line %u, where its outcome is known",
                       opt_line_of(optimizer, ir_block(function, path->from)->last));
        MapValue *twin = map_slot(optimizer->scratch, &copied, path_key(path));
        if (twin->pointer && same_way(twin->pointer, path))
            redirect_to_twin(function, path->from, path->entrance, ((const Path *)twin->pointer)->copy);
        else
            copy_path(&threader, &duplicator, twin->pointer = path);
        changed = true;
    }
    repair_ssa(&duplicator);
    return changed;
}
