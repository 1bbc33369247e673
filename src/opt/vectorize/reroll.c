// Rerolling. A loop that does the same to each field of a record, or that was unrolled by hand, needs no shuffles to
// sort the fields out: a lane can stand for one field of one iteration, in the order of memory.
//
//     a[3 * i] += x; a[3 * i + 1] += y; a[3 * i + 2] += z;    =>    a[j] += {x, y, z, x, y, z, ...}[j]
#include "opt/vectorize/narrow.h"
#include "opt/vectorize/plan.h"

enum { MOST_TUPLES = 200 };

static Node *merge_fields(Plan *plan, Node *const *fields);

static const Cell *cell_of_load(const Plan *plan, const Node *load) {
    return &plan->cells.items[load->aux];
}

static bool has_stride_of_stores(const Plan *plan, const Cell *cell) {
    int64_t stride = stream_of(plan, cell)->stride;
    return stride == (plan->is_backward ? -1 : 1) * (int64_t)(plan->fields * ir_type_size(cell->type));
}

// Fields in another order, or repeated, must come from one record that is no larger than a register.
static Node *merge_loads(Plan *plan, Tuple *tuple, uint32_t index) {
    const Cell *first = tuple->lowest = cell_of_load(plan, tuple->fields[0]);
    int64_t size = ir_type_size(first->type);
    bool is_in_order = true;
    for (unsigned i = 0; i < plan->fields; i++) {
        const Cell *cell = cell_of_load(plan, tuple->fields[i]);
        if (cell->stream != first->stream || !has_stride_of_stores(plan, cell))
            return NULL;
        is_in_order &= cell->offset == first->offset + i * size;
    }
    for (unsigned i = 0; i < plan->fields && !is_in_order; i++) {
        Record record;
        if (!is_power_of_two(plan->fields) || plan->fields * size > plan->graph.register_size ||
            !find_record(plan, cell_of_load(plan, tuple->fields[i]), false, &record) ||
            (i && record.cells[0] != tuple->lowest))
            return NULL;
        tuple->lowest = record.cells[0];
    }
    return make_node(&plan->graph,
                     (Node){NODE_FIELD_LOAD, first->type, .flags = is_in_order ? NODE_PLAIN_LOAD : 0, .aux = index});
}

static bool look_alike(const Plan *plan, const Node *a, const Node *b) {
    if (a->is_uniform || b->is_uniform)
        return a->is_uniform == b->is_uniform;
    if (a->op != b->op || a->op == IR_LOAD)
        return a->op == b->op && cell_of_load(plan, a)->stream == cell_of_load(plan, b)->stream;
    return !a->arg[0] || look_alike(plan, a->arg[0], b->arg[0]);
}

static Node *merge_operations(Plan *plan, Node *const *fields) {
    Node model = {fields[0]->op, fields[0]->type, .flags = fields[0]->flags & IR_SIGNALS, .aux = fields[0]->aux};
    Node *operands[COUNT_OF(model.arg)][MOST_FIELDS];
    for (unsigned i = 0; i < plan->fields; i++) {
        const Node *field = fields[i];
        if (field->aux != model.aux || (field->flags & IR_SIGNALS) != model.flags)
            return NULL;
        bool is_swapped = ir_op_is(model.op, OP_COMMUTES) && !look_alike(plan, fields[0]->arg[0], field->arg[0]);
        for (unsigned k = 0; k < COUNT_OF(model.arg); k++)
            operands[k][i] = field->arg[k < 2 ? k ^ is_swapped : k];
    }
    for (unsigned k = 0; k < COUNT_OF(model.arg) && operands[k][0]; k++)
        if (!(model.arg[k] = merge_fields(plan, operands[k])))
            return NULL;
    return ir_is_shift(model.op) ? node_binary(&plan->graph, model.op, model.arg[0], model.arg[1])
                                 : make_node(&plan->graph, model);
}

static Node *merge_tuple(Plan *plan, Tuple *tuple, uint32_t index) {
    Node *const *fields = tuple->fields;
    Range range = fields[0]->range;
    bool are_same = true;
    for (unsigned i = 1; i < plan->fields; i++) {
        if (fields[i]->type != fields[0]->type || fields[i]->is_uniform != fields[0]->is_uniform ||
            (!fields[i]->is_uniform && fields[i]->op != fields[0]->op))
            return NULL;
        are_same &= fields[i] == fields[0];
        range = range_unite(range, fields[i]->range);
    }
    if (!fields[0]->is_uniform)
        return fields[0]->op == IR_LOAD ? merge_loads(plan, tuple, index)
               : fields[0]->arg[0]      ? merge_operations(plan, fields)
                                        : NULL;
    Node *node = are_same ? fields[0] : node_leaf(&plan->graph, NODE_CONSTANTS, fields[0]->type, index);
    node->range = range;
    return node;
}

static Node *merge_fields(Plan *plan, Node *const *fields) {
    VEC_EACH (Tuple *const, known, plan->tuples)
        if (memcmp((*known)->fields, fields, plan->fields * sizeof(Node *)) == 0)
            return (*known)->merged;
    if (plan->tuples.count == MOST_TUPLES)
        return NULL;
    Tuple *tuple = NEW(plan->arena, Tuple);
    memcpy(tuple->fields, fields, plan->fields * sizeof(Node *));
    VEC_PUSH(plan->arena, plan->tuples, tuple);
    return tuple->merged = merge_tuple(plan, tuple, plan->tuples.count - 1);
}

static bool merge_stores(Plan *plan) {
    VEC_EACH (Cell, cell, plan->cells) {
        Record record;
        if (!cell->stored)
            continue;
        if (!find_record(plan, cell, true, &record) || record.count == 1)
            return false;
        plan->fields = plan->fields > 1 ? plan->fields : record.count;
        if (!has_stride_of_stores(plan, cell))
            return false;
        Node *fields[MOST_FIELDS];
        for (unsigned i = 0; i < record.count; i++)
            fields[i] = record.cells[i]->computed;
        Node *merged = merge_fields(plan, fields);
        if (!merged)
            return false;
        cell->rerolled = record.cells[0] == cell ? narrowed(&plan->graph, merged) : NULL;
    }
    return plan->fields > 1;
}

bool reroll(Plan *plan) {
    VEC_EACH (const Variable, variable, plan->variables)
        if (variable->kind != VARIABLE_COUNTER)
            return false;
    if (!merge_stores(plan))
        plan->fields = 1;
    return plan->fields > 1;
}

// Where a lane lies, from the stream's address in the first of the iterations.
static int64_t lane_offset(const Stage *stage, const Cell *lowest, unsigned lane) {
    int64_t stride = stream_of(stage->plan, lowest)->stride;
    return lowest->offset + MIN(stride, 0) * (stage->emitter.lanes / stage->plan->fields - 1) +
           lane * ir_type_size(lowest->type);
}

static Value emit_pattern(Stage *stage, Node *leaf, unsigned first, unsigned count) {
    Emitter *emitter = &stage->emitter;
    const Plan *plan = stage->plan;
    if (first && first % plan->fields == 0)
        return emit_part(emitter, leaf, 0);
    Value lanes[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++) {
        Node *field = plan->tuples.items[leaf->aux]->fields[(first + i) % plan->fields];
        lanes[i] = emit_scalar(emitter, node_resize(emitter->graph, leaf->type, field, true));
    }
    emitter->site = &emitter->setup;
    Value vector = emit_vector_of(emitter, ir_vector_type(leaf->type, count), lanes);
    emitter->site = &emitter->body;
    return vector;
}

Value emit_tuple(Stage *stage, Node *leaf, unsigned first, unsigned count) {
    if (leaf->op == NODE_CONSTANTS)
        return emit_pattern(stage, leaf, first, count);
    const Plan *plan = stage->plan;
    const Tuple *tuple = plan->tuples.items[leaf->aux];
    Value vector = emit_load(&stage->emitter, ir_vector_type(leaf->type, count), stream_address(stage, tuple->lowest),
                             lane_offset(stage, tuple->lowest, first), 0);
    if (leaf->flags & NODE_PLAIN_LOAD)
        return vector;
    uint8_t indices[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++) {
        int64_t offset = cell_of_load(plan, tuple->fields[i % plan->fields])->offset - tuple->lowest->offset;
        indices[i] = (uint8_t)(i - i % plan->fields + offset / node_size(leaf));
    }
    return emit_shuffle(&stage->emitter, vector, vector, indices);
}

void emit_rerolled_stores(Stage *stage) {
    Emitter *emitter = &stage->emitter;
    for (unsigned is_storing = 0; is_storing < 2; is_storing++) {
        VEC_EACH (const Cell, cell, stage->plan->cells) {
            for (unsigned first = 0; cell->rerolled && first < emitter->lanes;
                 first += lanes_in_part(emitter, cell->type)) {
                Value vector = emit_part(emitter, cell->rerolled, first);
                if (is_storing)
                    emit_store(emitter, stream_address(stage, cell), lane_offset(stage, cell, first), vector, 0);
            }
        }
    }
}
