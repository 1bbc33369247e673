#include "opt/loop_memory.h"

#include "support/names.h"

// A function's budget of questions to the oracle, for each of its instructions.
enum { QUESTIONS_PER_INSTR = 24 };

static void list_accesses(LoopMemory *memory, Block block) {
    const IrFunction *function = memory->optimizer->function;
    IR_EACH_INSTR (value, function, block) {
        const IrInstr *instr = ir_instr(function, value);
        if (!ir_op_is(instr->op, OP_UPDATES))
            continue;
        bool only_reads = instr->op == IR_LOAD && !(instr->flags & IR_ORDERING_MASK);
        AccessList *list = only_reads ? &memory->loads : &memory->writers;
        VEC_PUSH(memory->optimizer->scratch, list->values, value);
    }
}

LoopMemory loop_memory(Optimizer *optimizer) {
    const IrLoops *nest = opt_loops(optimizer);
    uint32_t instr_count = optimizer->function->instr_count;
    LoopMemory memory = {optimizer, .questions_left = (int64_t)QUESTIONS_PER_INSTR * instr_count};
    memory.certain_in = NEW_ARRAY(optimizer->scratch, Block, instr_count);
    memory.loads.start = NEW_ARRAY(optimizer->scratch, uint32_t, nest->order.count + 1);
    memory.writers.start = NEW_ARRAY(optimizer->scratch, uint32_t, nest->order.count + 1);
    for (uint32_t i = 0; i < nest->order.count; i++) {
        if (nest->innermost[nest->order.blocks[i]])
            list_accesses(&memory, nest->order.blocks[i]);
        memory.loads.start[i + 1] = memory.loads.values.count;
        memory.writers.start[i + 1] = memory.writers.values.count;
    }
    return memory;
}

const AliasOracle *loop_oracle(LoopMemory *memory) {
    Optimizer *optimizer = memory->optimizer;
    if (!memory->oracle.function) {
        IrOrder order = opt_order(optimizer);
        ir_apply_forwards(optimizer->function);
        memory->oracle = alias_oracle(optimizer->function, &order, optimizer->scratch);
    }
    return &memory->oracle;
}

IndexVec loop_accesses(const Loop *loop, const AccessList *list) {
    const uint32_t *start = list->start + loop->nest->order.position[loop->header];
    uint32_t count = start[loop->shape->block_count] - start[0];
    return (IndexVec){count ? list->values.items + start[0] : NULL, count, count};
}

// Whether an edge leaves the loop, or leads back into a cycle with several entries.
static bool may_stray_from(const Loop *loop, Block block) {
    const uint32_t *position = loop->nest->order.position;
    VEC_EACH (const IrEdge, edge, ir_block(loop->function, block)->successors)
        if (!loop_contains(loop, edge->block) ||
            (position[edge->block] <= position[block] && !ir_dominates(loop->tree, edge->block, block)))
            return true;
    return false;
}

// Whatever can run before a block in the first iteration comes before it in the order.
void mark_certain(LoopMemory *memory, const Loop *loop) {
    const IrFunction *function = loop->function;
    LOOP_EACH_BLOCK(block, loop) {
        // An inner loop may never end.
        if (!loop_owns(loop, block))
            return;
        bool always_runs = ir_dominates(loop->tree, block, loop->latch);
        IR_EACH_INSTR (value, function, block) {
            if (may_interrupt(function, ir_instr(function, value)))
                return;
            if (always_runs)
                memory->certain_in[value] = loop->header;
        }
        if (may_stray_from(loop, block))
            return;
    }
}

static const Name *name_of_origin(const IrFunction *function, Value origin) {
    const IrInstr *instr = ir_instr(function, origin);
    if (instr->op == IR_GLOBAL)
        return ir_symbol_of(function, instr)->name;
    if (instr->op == IR_SLOT)
        return function->slots.items[instr->address.base].name;
    return instr->op == IR_PARAM && function->param_names ? function->param_names[instr->aux] : NULL;
}

static bool is_through_param(const IrFunction *function, const Place *place) {
    return place->origin != UNTRACKED && ir_op(function, place->origin) == IR_PARAM;
}

const char *describe_place(LoopMemory *memory, const Place *place) {
    const IrFunction *function = memory->optimizer->function;
    const Name *name = place->origin == UNTRACKED ? NULL : name_of_origin(function, place->origin);
    if (!name)
        return "memory";
    return arena_format(memory->optimizer->scratch, "%s%s", is_through_param(function, place) ? "*" : "", name->text);
}

const char *describe_access(LoopMemory *memory, const IrInstr *instr, const Place *place) {
    const char *kind = instr->op == IR_LOAD ? "load of" : "store to";
    return arena_format(memory->optimizer->scratch, "%s %s", kind, describe_place(memory, place));
}

void remark_on_conflict(LoopMemory *memory, Value access, Value other) {
    Optimizer *optimizer = memory->optimizer;
    if (!opt_wants_remarks(optimizer, REMARK_MISSED))
        return;
    const IrFunction *function = optimizer->function;
    const IrInstr *instr = ir_instr(function, other);
    Place place = place_of(loop_oracle(memory), ir_instr(function, access));
    const char *culprit = instr->op == IR_CALL ? "call" : instr->op == IR_ASM ? "asm" : "operation";
    const char *advice = "; a copy in a local variable would allow it";
    if (ir_is_access(instr->op)) {
        Place touched = place_of(loop_oracle(memory), instr);
        // A variable that the loop itself assigns is no surprise.
        if (places_share_base(function, &place, &touched))
            return;
        culprit = describe_access(memory, instr, &touched);
        if (place.origin != touched.origin &&
            (is_through_param(function, &place) || is_through_param(function, &touched)))
            advice = "; `restrict` would allow it";
    }
    opt_remark(optimizer, REMARK_MISSED, access, "%s stays in the loop: the %s at line %u may %s it%s",
               describe_access(memory, ir_instr(function, access), &place), culprit, opt_line_of(optimizer, other),
               instr->op == IR_LOAD ? "read" : "change", advice);
}
