// Load elimination: replaces a load by the value that was last stored to its place or loaded from it.
//
// The search goes backward from the load along every path, until each meets such an access or something that may
// overwrite the place. If only one way into the load's block fails, a load on that edge makes the rest redundant:
//
//     if (c) *p = x;  y = *p;    =>    if (c) y = *p = x; else y = *p;
//
// Arithmetic is numbered on the way, so that p->a[i].b goes in one run.
#include "ir/fold.h"
#include "ir/ssa.h"
#include "ir/value_table.h"
#include "opt/constant_data.h"
#include "opt/memory_events.h"
#include "opt/passes.h"

// Steps for one load: an event or a block each. More find little, in few functions.
enum { SEARCH_BUDGET = 200, MOST_PREDECESSORS = 16 };
// A load moves to an edge only if that has at most this share of the block's runs.
#define GREATEST_MISSING_SHARE 0.7f

typedef enum { PASSES_THROUGH, PROVIDES, BLOCKS } Outcome;

// A load that stands at the end of a block for now, and belongs on one of its edges.
typedef struct {
    Value load;
    Block target;
    uint32_t predecessor;
} EdgeLoad;

typedef struct {
    Block block;
    MemoryEvent *event;
} Provider;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    MemoryEvents memory;
    Ssa ssa;
    VEC(EdgeLoad) edge_loads;

    // The search in hand.
    Value load;
    IrType type;
    Place place;
    int budget;
    uint32_t search;
    uint32_t *searched; // By block: the last search that entered it.
    VEC(Provider) providers;
} Eliminator;

// Only word-sized values and vectors are taken apart, and a narrow load is as cheap as taking a wider one apart.
static bool can_provide(const Eliminator *eliminator, const MemoryEvent *event) {
    const IrInstr *instr = ir_instr(eliminator->function, event->instr);
    unsigned size = ir_type_size(eliminator->type);
    bool is_divisible = event->place.size <= 8 || (ir_is_vector(event->type) && is_power_of_two(size));
    if (event->op == IR_LOAD || event->op == IR_STORE)
        return event->type == eliminator->type ||
               (is_divisible && (event->place.size == size || event->op == IR_STORE));
    if (event->op == IR_COPY)
        return read_constant(eliminator->function, instr->arg[1], eliminator->place.offset - event->place.offset,
                             eliminator->type);
    return event->op != IR_FILL || ir_is_word(eliminator->type);
}

static Value provided_value(Eliminator *eliminator, const MemoryEvent *event, Value before) {
    IrFunction *function = eliminator->function;
    IrBuilder builder = ir_builder_before(function, before);
    IrType type = eliminator->type;
    int64_t offset = eliminator->place.offset - event->place.offset;
    switch (event->op) {
    case IR_LOAD:
        return ir_extract_bytes(&builder, type, ir_resolve(function, event->instr), 0);
    case IR_STORE:
        return ir_extract_bytes(&builder, type, ir_arg(function, event->instr, 1), (unsigned)offset);
    case IR_COPY:
        return read_constant(function, ir_arg(function, event->instr, 1), offset, type);
    case IR_FILL:
        return ir_extract_bytes(
            &builder, type,
            ir_repeat_byte(&builder, ir_integer_type(ir_type_size(type)), ir_arg(function, event->instr, 1)), 0);
    default:
        return ir_undef(function, type);
    }
}

// Looks at the block's events before `end`, from last to first.
static Outcome search_block(Eliminator *eliminator, Block block, uint32_t end) {
    MemoryEvents *memory = &eliminator->memory;
    const IrFunction *function = eliminator->function;
    const Place *place = &eliminator->place;
    for (uint32_t i = end; i-- > memory->start[block];) {
        MemoryEvent *event = &memory->events[i];
        if (--eliminator->budget < 0)
            return BLOCKS;
        if (event->is_plain && place_covers(function, event_place(memory, event), place) &&
            can_provide(eliminator, event)) {
            VEC_PUSH(eliminator->optimizer->scratch, eliminator->providers, (Provider){block, event});
            return PROVIDES;
        }
        if (event->is_plain ? event->op != IR_LOAD && places_may_overlap(&memory->oracle, &event->place, place)
                            : may_write_place(&memory->oracle, ir_instr(function, event->instr), place))
            return BLOCKS;
    }
    return PASSES_THROUGH;
}

// A value that has to be cut to shape is made at the end of its provider's block.
static bool may_provide_at_end(const Eliminator *eliminator, const Provider *provider) {
    return provider->event->type == eliminator->type || !ir_may_leave_early(eliminator->function, provider->block);
}

// A block that the search has entered already is taken to succeed: if it does not, the whole search fails.
static bool is_available_after(Eliminator *eliminator, Block block) {
    if (eliminator->searched[block] == eliminator->search)
        return true;
    eliminator->searched[block] = eliminator->search;
    Outcome outcome = search_block(eliminator, block, eliminator->memory.end[block]);
    if (outcome != PASSES_THROUGH)
        return outcome == PROVIDES && may_provide_at_end(eliminator, &VEC_LAST(eliminator->providers));
    if (block == ENTRY_BLOCK || ir_instr(eliminator->function, eliminator->place.base)->block == block ||
        --eliminator->budget < 0)
        return false;
    VEC_EACH (const IrEdge, edge, ir_block(eliminator->function, block)->predecessors)
        if (!is_available_after(eliminator, edge->block))
            return false;
    return true;
}

// A way into the load's block, with the place as it is named there and the providers that its search found.
typedef struct {
    Block block;
    Place place;
    uint32_t first_provider, provider_end;
    bool is_available;
} Entrance;

// Searches are shared among entrances with the same base, until one fails and leaves its blocks wrongly marked.
static uint32_t search_entrances(Eliminator *eliminator, Block block, Entrance *entrances, uint32_t count) {
    const IrFunction *function = eliminator->function;
    Place place = eliminator->place;
    bool translates = ir_instr(function, place.base)->block == block;
    uint32_t missing = 0;
    uint32_t first = 0;
    eliminator->search++;
    for (uint32_t i = 0; i < count && missing <= 1; i++) {
        Entrance *entrance = &entrances[i];
        *entrance = (Entrance){ir_predecessor(function, block, i), place, .first_provider = first};
        if (translates)
            entrance->place = place_at(&eliminator->memory.oracle, ir_instr(function, place.base)->list[i],
                                       place.offset, place.size, place.tag);
        eliminator->place = entrance->place;
        entrance->is_available = is_available_after(eliminator, entrance->block);
        entrance->provider_end = eliminator->providers.count;
        missing += !entrance->is_available;
        if (translates || !entrance->is_available) {
            eliminator->search++;
            first = eliminator->providers.count;
        }
    }
    return missing;
}

static Value value_at_entrance(Eliminator *eliminator, const Entrance *entrance) {
    eliminator->place = entrance->place;
    ssa_begin(&eliminator->ssa, eliminator->type);
    for (uint32_t i = entrance->first_provider; i < entrance->provider_end; i++) {
        const Provider *provider = &eliminator->providers.items[i];
        Value end = ir_block(eliminator->function, provider->block)->last;
        ssa_assign(&eliminator->ssa, provider->block, provided_value(eliminator, provider->event, end));
    }
    return ssa_value_at_end(&eliminator->ssa, entrance->block);
}

// The load must be sure to run once its block is entered, or it could fault on the edge.
static bool may_load_on_edge(Eliminator *eliminator, Block block, uint32_t predecessor, uint32_t event_index) {
    const IrFunction *function = eliminator->function;
    const IrEdge *edge = &ir_block(function, block)->predecessors.items[predecessor];
    for (uint32_t i = eliminator->memory.start[block]; i < event_index; i++)
        if (!eliminator->memory.events[i].is_plain)
            return false;
    if (function->options.level < 2 || ir_terminator(function, edge->block)->op > IR_TABLE_JUMP)
        return false;
    const float *frequency = opt_frequencies(eliminator->optimizer);
    return frequency[edge->block] * ir_edge_probability(function, edge) <= GREATEST_MISSING_SHARE * frequency[block];
}

static Value load_on_edge(Eliminator *eliminator, Block block, uint32_t predecessor, const Entrance *entrance) {
    IrFunction *function = eliminator->function;
    IrInstr load = *ir_instr(function, eliminator->load);
    load.arg[0] = ir_value_on_edge(function, load.arg[0], (IrEdge){block, predecessor, 0});
    Value value = ir_insert(function, &load, entrance->block, ir_block(function, entrance->block)->last,
                            debug_out_of_order(function, function->locations[eliminator->load]));
    VEC_PUSH(eliminator->optimizer->scratch, eliminator->edge_loads, (EdgeLoad){value, block, predecessor});
    return value;
}

static Value join_entrances(Eliminator *eliminator, Block block, uint32_t event_index) {
    IrFunction *function = eliminator->function;
    Entrance entrances[MOST_PREDECESSORS];
    uint32_t count = ir_block(function, block)->predecessors.count;
    const IrInstr *base = ir_instr(function, eliminator->place.base);
    if (count == 0 || count > MOST_PREDECESSORS || (base->block == block && (base->op != IR_PHI || count == 1)))
        return NO_VALUE;
    bool names_base = ir_arg(function, eliminator->load, 0) == eliminator->place.base;
    uint32_t missing = search_entrances(eliminator, block, entrances, count);
    if (missing > 1 || missing == count || (missing && !names_base))
        return NO_VALUE;
    for (uint32_t i = 0; i < count; i++)
        if (!entrances[i].is_available && !may_load_on_edge(eliminator, block, i, event_index))
            return NO_VALUE;
    Value values[MOST_PREDECESSORS];
    bool all_same = true;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = entrances[i].is_available ? value_at_entrance(eliminator, &entrances[i])
                                              : load_on_edge(eliminator, block, i, &entrances[i]);
        all_same &= values[i] == values[0];
    }
    if (all_same)
        return values[0];
    Value phi = ir_add_phi(function, block, eliminator->type);
    memcpy(ir_instr(function, phi)->list, values, count * sizeof *values);
    return phi;
}

static Value find_replacement(Eliminator *eliminator, Block block, uint32_t event_index) {
    MemoryEvent *event = &eliminator->memory.events[event_index];
    IrFunction *function = eliminator->function;
    eliminator->place = *event_place(&eliminator->memory, event);
    const IrInstr *base = ir_instr(function, eliminator->place.base);
    if (base->op == IR_GLOBAL) {
        Value constant = read_constant(function, ir_arg(function, event->instr, 0),
                                       ir_instr(function, event->instr)->offset, event->type);
        if (constant)
            return constant;
    } else if (base->op == IR_PHI && base->block == block) {
        note_place(&eliminator->memory, &eliminator->place);
    }
    if (!is_place_noted(&eliminator->memory, &eliminator->place))
        return NO_VALUE;
    eliminator->load = event->instr;
    eliminator->type = event->type;
    eliminator->budget = SEARCH_BUDGET;
    eliminator->providers.count = 0;
    Outcome outcome = search_block(eliminator, block, event_index);
    if (outcome == PASSES_THROUGH)
        return join_entrances(eliminator, block, event_index);
    return outcome == PROVIDES ? provided_value(eliminator, eliminator->providers.items[0].event, event->instr)
                               : NO_VALUE;
}

static bool eliminate_in_block(Eliminator *eliminator, Block block, ValueTable *values) {
    IrFunction *function = eliminator->function;
    MemoryEvents *memory = &eliminator->memory;
    uint32_t index = memory->start[block];
    bool changed = false;
    IR_EACH_INSTR (value, function, block) {
        Value better = NO_VALUE;
        if (index < memory->end[block] && memory->events[index].instr == value) {
            MemoryEvent *event = &memory->events[index++];
            if (event->is_plain && event->op == IR_LOAD)
                better = find_replacement(eliminator, block, index - 1);
            if (event->is_plain)
                note_place(memory, event_place(memory, event));
        } else if (ir_op_is(ir_op(function, value), OP_PURE) && value < memory->oracle.origin_count) {
            IrBuilder builder = {function, block, value, function->locations[value], values};
            better = ir_rebuild(&builder, value);
        }
        if (better && better != value) {
            if (ir_op(function, value) == IR_LOAD)
                opt_remark(eliminator->optimizer, REMARK_OPTIMIZED, value,
                           "removed a load: its value is known already");
            ir_replace(function, value, better);
            changed = true;
        }
    }
    return changed;
}

static void move_loads_to_edges(Eliminator *eliminator) {
    IrFunction *function = eliminator->function;
    VEC_EACH (const EdgeLoad, each, eliminator->edge_loads) {
        IrEdge edge = ir_block(function, each->target)->predecessors.items[each->predecessor];
        Block block = ir_block_on_edge(function, edge);
        ir_move(function, each->load, block, ir_block(function, block)->last);
    }
}

bool eliminate_loads(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_LOAD))
        return false;
    const IrDominators *tree = opt_dominators(optimizer);
    Eliminator eliminator = {optimizer, function, .memory = find_memory_events(optimizer)};
    eliminator.ssa = ssa_new(function, tree, optimizer->scratch);
    eliminator.searched = NEW_ARRAY(optimizer->scratch, uint32_t, function->blocks.count);
    // A store may provide for a load that comes before it in a loop.
    MemoryEvent *end = eliminator.memory.events + eliminator.memory.end[tree->order.blocks[tree->order.count - 1]];
    for (MemoryEvent *event = eliminator.memory.events; event < end; event++)
        if (event->is_plain && event->op == IR_STORE)
            note_place(&eliminator.memory, &event->place);
    ValueTable values = value_table_new(function, tree, optimizer->scratch);
    bool changed = false;
    for (uint32_t i = 0; i < tree->order.count; i++)
        changed |= eliminate_in_block(&eliminator, tree->preorder[i], &values);
    move_loads_to_edges(&eliminator);
    return changed;
}
