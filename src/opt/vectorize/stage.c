// One vector iteration, and the vectors that it hands to the next: counters, tallies and recurrences.
#include "opt/vectorize/plan.h"

// A phi of the vector loop.
typedef struct Carrier {
    const Node *leaf;
    Value phi;
} Carrier;

static Value new_phi(Stage *stage, Value start) {
    Emitter *emitter = &stage->emitter;
    IrFunction *function = stage->plan->function;
    if (emitter->is_trial)
        return start;
    IrType type = ir_type_of(function, start);
    Value undefined = ir_undef(function, type);
    Value phi = ir_add_phi(function, emitter->body.builder.block, type);
    ir_instr(function, phi)->list[0] = start;
    ir_instr(function, phi)->list[1] = undefined;
    return phi;
}

static void close_phi(Stage *stage, Value phi, Value next) {
    if (!stage->emitter.is_trial)
        ir_instr(stage->plan->function, phi)->list[1] = next;
}

// What the counter gains in that many iterations, in each lane.
static Value counter_steps(Stage *stage, const Node *leaf, int64_t iterations) {
    Graph *graph = &stage->plan->graph;
    Node *step = node_of_scalar(graph, stage->plan->variables.items[leaf->aux].counter.step);
    return emit_part(&stage->emitter,
                     node_binary_int(graph, IR_MUL, node_resize(graph, leaf->type, step, true), iterations), 0);
}

static Value first_counter_lanes(Stage *stage, const Node *leaf, IrType type) {
    enum { COST_OF_FIRST_LANES = 4 };
    Emitter *emitter = &stage->emitter;
    IrFunction *function = stage->plan->function;
    emitter->setup.cost += COST_OF_FIRST_LANES;
    if (emitter->is_trial)
        return type;
    IrBuilder *builder = &emitter->setup.builder;
    const Counter *counter = &stage->plan->variables.items[leaf->aux].counter;
    Value iterations[IR_MOST_LANES];
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        iterations[i] = ir_int(function, leaf->type, stage->plan->is_backward ? emitter->lanes - 1 - i : i);
    Value steps = ir_splat(builder, type, ir_resize(builder, leaf->type, counter->step, true));
    Value offsets = ir_binary(builder, IR_MUL, ir_vector_of(builder, type, iterations), steps);
    Value start = ir_resize(builder, leaf->type, build_counter_at(builder, counter, stage->done), true);
    return ir_binary(builder, IR_ADD, ir_splat(builder, type, start), offsets);
}

static Value emit_counter(Stage *stage, Node *leaf, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    if (first) {
        Value before = emit_part(emitter, leaf, first - count);
        return emit_binary(emitter, stage->plan->is_backward ? IR_SUB : IR_ADD, before,
                           counter_steps(stage, leaf, count));
    }
    Value phi = new_phi(stage, first_counter_lanes(stage, leaf, ir_vector_type(leaf->type, count)));
    VEC_PUSH(stage->plan->arena, stage->carriers, (Carrier){leaf, phi});
    return phi;
}

// The lanes of the next value, moved up by one.
static Value emit_recurrence(Stage *stage, const Node *leaf, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    Node *next = stage->plan->variables.items[leaf->aux].next;
    Value before;
    if (first) {
        before = emit_part(emitter, next, first - count);
    } else {
        Node *start = node_leaf(emitter->graph, IR_SPLAT, leaf->type, stage->scalars[leaf->aux]);
        before = new_phi(stage, emit_part(emitter, start, 0));
        VEC_PUSH(stage->plan->arena, stage->carriers, (Carrier){leaf, before});
    }
    uint8_t indices[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        indices[i] = (uint8_t)(count - 1 + i);
    return emit_shuffle(emitter, before, emit_part(emitter, next, first), indices);
}

static Value emit_leaf(Emitter *emitter, Node *leaf, unsigned first, unsigned count) {
    Stage *stage = (Stage *)emitter;
    if (leaf->op == NODE_FIELD_LOAD || leaf->op == NODE_CONSTANTS)
        return emit_tuple(stage, leaf, first, count);
    if (leaf->op == IR_LOAD)
        return emit_cell_load(stage, leaf, first, count);
    return leaf->op == NODE_COUNTER ? emit_counter(stage, leaf, first, count)
                                    : emit_recurrence(stage, leaf, first, count);
}

static Value last_part(Emitter *emitter, Node *node) {
    return emit_part(emitter, node, emitter->lanes - lanes_in_part(emitter, node->type));
}

// Gives the vectors from which the variable's value after the loop is had.
static Value *carry_variable(Stage *stage, const Variable *variable) {
    Emitter *emitter = &stage->emitter;
    Value *vectors = NEW_ARRAY(stage->plan->arena, Value, MOST_TALLIES);
    if (variable->kind == VARIABLE_RECURRENCE)
        vectors[0] = last_part(emitter, variable->next);
    for (unsigned i = 0; variable->reduction && i < variable->reduction->tally_count; i++) {
        const Tally *tally = &variable->reduction->tallies[i];
        Value joined = emit_tally(emitter, tally);
        Value phi = new_phi(stage, emit_identity(emitter, tally->op, emitted_type(emitter, joined)));
        vectors[i] = emit_join(emitter, tally->op, phi, joined);
        close_phi(stage, phi, vectors[i]);
    }
    return vectors;
}

static void finish_variable(Stage *stage, uint32_t index, const Value *vectors) {
    Emitter *emitter = &stage->emitter;
    const Variable *variable = &stage->plan->variables.items[index];
    IrType type = variable->type;
    Value result;
    if (variable->reduction) {
        Node *start = node_leaf(emitter->graph, IR_SPLAT, lane_type(type), stage->scalars[index]);
        result = emit_result(emitter, variable->reduction, emit_scalar(emitter, start), vectors);
    } else {
        result = emit_extract(emitter, vectors[0], lanes_in_part(emitter, variable->next->type) - 1, 1);
    }
    if (!emitter->is_trial)
        stage->scalars[index] = ir_convert(&emitter->site->builder, IR_BITCAST, type, result);
}

void emit_stage(Stage *stage, unsigned iterations, const IrBuilder *body, const IrBuilder *setup,
                const IrBuilder *finish) {
    Emitter *emitter = &stage->emitter;
    Plan *plan = stage->plan;
    start_emitter(emitter, &plan->graph, iterations * plan->fields, emit_leaf, body, setup);
    stage->addresses = NEW_ARRAY(plan->arena, Value, plan->streams.count);
    const Value *vectors[MOST_VARIABLES];
    for (uint32_t i = 0; i < plan->variables.count; i++)
        vectors[i] = carry_variable(stage, &plan->variables.items[i]);
    if (plan->fields > 1)
        emit_rerolled_stores(stage);
    else
        emit_cell_stores(stage);
    VEC_EACH (const Carrier, carrier, stage->carriers) {
        const Node *leaf = carrier->leaf;
        close_phi(stage, carrier->phi,
                  leaf->op == NODE_COUNTER
                      ? emit_binary(emitter, IR_ADD, carrier->phi, counter_steps(stage, leaf, iterations))
                      : vectors[leaf->aux][0]);
    }
    Site after = {finish ? *finish : (IrBuilder){0}, 0};
    emitter->site = &after;
    for (uint32_t i = 0; i < plan->variables.count; i++)
        if (plan->variables.items[i].kind != VARIABLE_COUNTER)
            finish_variable(stage, i, vectors[i]);
    emitter->setup.cost += after.cost;
    emitter->site = &emitter->body;
}
