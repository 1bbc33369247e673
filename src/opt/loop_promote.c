// Scalar promotion: a place in memory that a loop keeps assigning lives in a register while the loop runs.
//
//     do *sum += a[i]; while (++i < n)    =>    t = *sum; do t += a[i]; while (++i < n); *sum = t
//
// The accesses are turned to a new stack slot, which `promote` then puts into SSA form.
//
// No store is invented, as another thread could see it: the one after the loop is made only where every way out has
// passed a store. Otherwise the stores stay where they are, and only the loads go.
#include "opt/loop_memory.h"
#include "opt/passes.h"

// Each promoted place takes a register, and one that is rarely used is not worth it.
enum { MOST_PER_LOOP = 8 };
#define LEAST_ACCESSES_PER_ITERATION 0.4f

typedef enum { SINK_STORES, KEEP_STORES } Manner;

typedef struct {
    const Loop *loop;
    Manner manner;
    Value store; // The first.
    Place place;
    IrType type;
    IndexVec accesses;
    IrEdgeVec exits; // Those that get a store.
} Promotion;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    LoopMemory memory;
    bool *is_claimed;  // By value: the access belongs to a promotion.
    uint32_t *seen_in; // By value: the last visit to a loop in which the access was put in a group.
    uint32_t visit;
    VEC(Promotion) promotions;
} Promoter;

static bool is_same_access(const IrFunction *function, const IrInstr *store, const IrInstr *other) {
    return (other->op == IR_LOAD || other->op == IR_STORE) && is_plain_access(other) &&
           other->arg[0] == store->arg[0] && other->offset == store->offset && other->aux == store->aux &&
           ir_accessed_type(function, other) == ir_accessed_type(function, store);
}

static bool stands_in_way(const AliasOracle *oracle, const Promotion *promotion, const IrInstr *instr) {
    if (promotion->manner == KEEP_STORES)
        return may_write_place(oracle, instr, &promotion->place);
    return may_overwrite_place(oracle, instr, &promotion->place) || may_read_place(oracle, instr, &promotion->place);
}

// Adds the accesses to exactly the place. Fails if anything else in the list stands in the way.
static bool gather(Promoter *promoter, Promotion *promotion, const AccessList *list) {
    const IrFunction *function = promoter->function;
    const AliasOracle *oracle = loop_oracle(&promoter->memory);
    IndexVec accesses = loop_accesses(promotion->loop, list);
    VEC_EACH (const Value, value, accesses) {
        const IrInstr *instr = ir_instr(function, *value);
        if (!spend_questions(&promoter->memory, 1))
            return false;
        if (is_same_access(function, ir_instr(function, promotion->store), instr)) {
            promoter->seen_in[*value] = promoter->visit;
            VEC_PUSH(promoter->optimizer->scratch, promotion->accesses, *value);
        } else if (stands_in_way(oracle, promotion, instr)) {
            if (promotion->manner == SINK_STORES && promotion->loop->shape->is_innermost)
                remark_on_conflict(&promoter->memory, promotion->store, *value);
            return false;
        }
    }
    return true;
}

static bool is_stored_before(const Promotion *promotion, Block exiting) {
    const Loop *loop = promotion->loop;
    VEC_EACH (const Value, access, promotion->accesses) {
        const IrInstr *instr = ir_instr(loop->function, *access);
        if (instr->op == IR_STORE && ir_dominates(loop->tree, instr->block, exiting))
            return true;
    }
    return false;
}

static bool may_store_at_exits(Promoter *promoter, Promotion *promotion) {
    const AliasOracle *oracle = loop_oracle(&promoter->memory);
    bool is_private = place_is_private(oracle, &promotion->place) && place_is_valid(oracle, &promotion->place);
    IrEdgeVec exits = promotion->exits = loop_exits(promotion->loop);
    if (!spend_questions(&promoter->memory,
                         promotion->loop->shape->block_count + exits.count * promotion->accesses.count))
        return false;
    VEC_EACH (const IrEdge, edge, exits)
        if (ir_block(promoter->function, ir_successor(promoter->function, edge->block, edge->index))->is_pinned ||
            (!is_private && !is_stored_before(promotion, edge->block)))
            return false;
    return exits.count > 0;
}

static bool may_load_on_entry(Promoter *promoter, const Promotion *promotion) {
    VEC_EACH (const Value, access, promotion->accesses)
        if (is_certain(&promoter->memory, promotion->loop, *access))
            return true;
    return place_is_valid(loop_oracle(&promoter->memory), &promotion->place);
}

static bool is_worth_promoting(Promoter *promoter, const Promotion *promotion) {
    const float *frequencies = opt_frequencies(promoter->optimizer);
    float saved = 0;
    VEC_EACH (const Value, access, promotion->accesses) {
        const IrInstr *instr = ir_instr(promoter->function, *access);
        if (promoter->is_claimed[*access])
            return false;
        if (instr->op == IR_LOAD || promotion->manner == SINK_STORES)
            saved += frequencies[instr->block];
    }
    return saved >= LEAST_ACCESSES_PER_ITERATION * frequencies[promotion->loop->header];
}

static bool plan_promotion(Promoter *promoter, const Loop *loop, Value store, Manner manner) {
    const IrInstr *instr = ir_instr(promoter->function, store);
    Promotion promotion = {loop, manner, store, place_of(loop_oracle(&promoter->memory), instr),
                           .type = ir_accessed_type(promoter->function, instr)};
    if (!gather(promoter, &promotion, &promoter->memory.writers) ||
        !gather(promoter, &promotion, &promoter->memory.loads) || !is_worth_promoting(promoter, &promotion))
        return false;
    if (!may_load_on_entry(promoter, &promotion) ||
        (manner == SINK_STORES && !may_store_at_exits(promoter, &promotion)) || !opt_may_transform(promoter->optimizer))
        return false;
    VEC_EACH (const Value, access, promotion.accesses)
        promoter->is_claimed[*access] = true;
    if (opt_wants_remarks(promoter->optimizer, REMARK_OPTIMIZED))
        opt_remark(promoter->optimizer, REMARK_OPTIMIZED, store, "%s is kept in a register, %s",
                   describe_place(&promoter->memory, &promotion.place),
                   manner == SINK_STORES ? "and stored after the loop" : "but still stored in the loop");
    VEC_PUSH(promoter->optimizer->scratch, promoter->promotions, promotion);
    return true;
}

static void plan_loop(Promoter *promoter, const Loop *loop, Manner manner) {
    IndexVec writers = loop_accesses(loop, &promoter->memory.writers);
    uint32_t promoted = 0;
    promoter->visit++;
    if (writers.count)
        mark_certain(&promoter->memory, loop);
    VEC_EACH (const Value, value, writers) {
        const IrInstr *instr = ir_instr(promoter->function, *value);
        if (instr->op == IR_STORE && is_plain_access(instr) && is_invariant(loop, instr->arg[0]) &&
            !promoter->is_claimed[*value] && promoter->seen_in[*value] != promoter->visit && promoted < MOST_PER_LOOP)
            promoted += plan_promotion(promoter, loop, *value, manner);
    }
}

static void store_at_exits(const Promotion *promotion, const IrInstr *model, Value slot) {
    IrFunction *function = promotion->loop->function;
    VEC_EACH (const IrEdge, edge, promotion->exits) {
        Block after = ir_split_edge(function, edge->block, edge->index);
        IrBuilder builder = ir_builder_before(function, ir_block(function, after)->last);
        builder.location = debug_out_of_order(function, function->locations[promotion->store]);
        Value final = ir_load(&builder, promotion->type, slot, 0, 0, 0);
        ir_store(&builder, model->arg[0], model->offset, final, model->aux, 0);
    }
}

static void promote(const Promotion *promotion) {
    IrFunction *function = promotion->loop->function;
    IrInstr model = *ir_instr(function, promotion->store);
    unsigned size = ir_type_size(promotion->type);
    IrSlot variable = {.size = size, .alignment = 1u << floor_log2(size)};
    Value slot = ir_slot_address(function, ir_add_slot(function, variable), 0);
    IrBuilder builder = preheader_builder(promotion->loop);
    ir_store(&builder, slot, 0, ir_load(&builder, promotion->type, model.arg[0], model.offset, model.aux, 0), 0, 0);
    VEC_EACH (const Value, access, promotion->accesses) {
        IrInstr instr = *ir_instr(function, *access);
        if (instr.op == IR_STORE && promotion->manner == KEEP_STORES)
            ir_insert(function, &instr, instr.block, *access, function->locations[*access]);
        ir_rewrite(function, *access, (IrInstr){.op = instr.op, .type = instr.type, .arg = {slot, instr.arg[1]}});
    }
    store_at_exits(promotion, &model, slot);
}

// All is planned before anything changes, as the oracle knows nothing of new slots and blocks.
bool promote_places(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    if (!loops.count)
        return false;
    Promoter promoter = {optimizer, optimizer->function, .memory = loop_memory(optimizer)};
    promoter.is_claimed = NEW_ARRAY(optimizer->scratch, bool, optimizer->function->instr_count);
    promoter.seen_in = NEW_ARRAY(optimizer->scratch, uint32_t, optimizer->function->instr_count);
    for (Manner manner = SINK_STORES; manner <= KEEP_STORES; manner++)
        for (uint32_t i = loops.count; i-- > 0;)
            if (loops.items[i].preheader)
                plan_loop(&promoter, &loops.items[i], manner);
    VEC_EACH (const Promotion, promotion, promoter.promotions)
        promote(promotion);
    if (promoter.promotions.count)
        promote_slots(optimizer);
    return sweep_if_changed(optimizer, promoter.promotions.count > 0);
}
