// Dead store elimination: removes a write if, on every path from it, the place is overwritten or ceases to exist before
// anything can read it.
#include "opt/memory_events.h"
#include "opt/passes.h"

// Steps for one store: an event or a block each.
enum { SEARCH_BUDGET = 100 };

typedef struct {
    IrFunction *function;
    MemoryEvents memory;
    IrOrder order;
    bool *slot_is_read;
    uint32_t *searched; // By block: the last store whose search entered it.

    Value store;
    Place place;
    int budget;
} Eliminator;

static bool is_dead_from(Eliminator *eliminator, Block block, uint32_t first) {
    const IrFunction *function = eliminator->function;
    const MemoryEvents *memory = &eliminator->memory;
    const Place *place = &eliminator->place;
    for (const MemoryEvent *event = memory->events + first; event < memory->events + memory->end[block]; event++) {
        const IrInstr *instr = ir_instr(function, event->instr);
        if (--eliminator->budget < 0 || may_read_place(&memory->oracle, instr, place))
            return false;
        if (event->is_plain && event->op != IR_LOAD && instr->op != IR_NOP && event->instr != eliminator->store &&
            place_covers(function, &event->place, place))
            return true;
    }
    VEC_EACH (const IrEdge, edge, ir_block(function, block)->successors) {
        // A loop may never end, and it gives a base computed in it a new value.
        bool leads_back = eliminator->order.position[edge->block] <= eliminator->order.position[block];
        if (--eliminator->budget < 0 ||
            (leads_back && (ir_op(function, place->base) != IR_SLOT || !place_is_private(&memory->oracle, place))))
            return false;
        if (eliminator->searched[edge->block] == eliminator->store)
            continue;
        eliminator->searched[edge->block] = eliminator->store;
        if (!is_dead_from(eliminator, edge->block, memory->start[edge->block]))
            return false;
    }
    return true;
}

static uint32_t slot_of(const Eliminator *eliminator, const Place *place) {
    return ir_instr(eliminator->function, place->origin)->address.base;
}

static bool is_dead(Eliminator *eliminator, Block block, uint32_t index) {
    const MemoryEvent *event = &eliminator->memory.events[index];
    const Place *place = &event->place;
    if (place_is_private(&eliminator->memory.oracle, place) && !eliminator->slot_is_read[slot_of(eliminator, place)])
        return true;
    if (ir_op(eliminator->function, place->base) != IR_SLOT && !is_place_noted(&eliminator->memory, place))
        return false;
    eliminator->store = event->instr;
    eliminator->place = *place;
    eliminator->budget = SEARCH_BUDGET;
    return is_dead_from(eliminator, block, index + 1);
}

static void find_read_slots(Eliminator *eliminator) {
    const AliasOracle *oracle = &eliminator->memory.oracle;
    for (Value value = 1; value < eliminator->function->instr_count; value++) {
        const IrInstr *instr = ir_instr(eliminator->function, value);
        if (instr->op != IR_LOAD && instr->op != IR_COPY)
            continue;
        Place read = instr->op == IR_LOAD ? place_of(oracle, instr) : place_of_source(oracle, instr);
        if (place_is_private(oracle, &read))
            eliminator->slot_is_read[slot_of(eliminator, &read)] = true;
    }
}

// Going backward, the writes that could kill a store are noted before it is reached.
bool eliminate_stores(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_STORE) && !ir_may_contain(function, IR_COPY) && !ir_may_contain(function, IR_FILL))
        return false;
    Eliminator eliminator = {function, .memory = find_memory_events(optimizer)};
    eliminator.order = opt_order(optimizer);
    eliminator.slot_is_read = NEW_ARRAY(optimizer->scratch, bool, function->slots.count);
    eliminator.searched = NEW_ARRAY(optimizer->scratch, uint32_t, function->blocks.count);
    if (ir_may_contain(function, IR_SLOT))
        find_read_slots(&eliminator);
    bool changed = false;
    for (uint32_t i = eliminator.order.count; i-- > 0;) {
        Block block = eliminator.order.blocks[i];
        for (uint32_t index = eliminator.memory.end[block]; index-- > eliminator.memory.start[block];) {
            const MemoryEvent *event = &eliminator.memory.events[index];
            if (!event->is_plain || event->op < IR_STORE || event->op > IR_FILL)
                continue;
            if (is_dead(&eliminator, block, index)) {
                opt_remark(optimizer, REMARK_OPTIMIZED, event->instr, "removed a store that nothing reads");
                ir_remove(function, event->instr);
                changed = true;
            } else {
                note_place(&eliminator.memory, &event->place);
            }
        }
    }
    return changed;
}
