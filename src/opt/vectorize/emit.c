#include "opt/vectorize/emit.h"

// Of moving a scalar into or out of a lane.
enum { COST_OF_LANE_MOVE = 2 };

void start_emitter(Emitter *emitter, Graph *graph, unsigned lanes, EmitLeaf *emit_leaf, const IrBuilder *body,
                   const IrBuilder *setup) {
    *emitter = (Emitter){graph, lanes, !body, emit_leaf, .site = &emitter->body, .emission = ++graph->emissions};
    if (body) {
        emitter->body.builder = *body;
        emitter->setup.builder = *setup;
    }
}

static Value count_cost(Emitter *emitter, IrType type, unsigned cost) {
    emitter->site->cost += cost;
    return type;
}

Value emit_instr(Emitter *emitter, IrInstr instr) {
    if (!emitter->is_trial)
        return ir_is_lanewise(instr.op) ? ir_lanewise(&emitter->site->builder, instr)
                                        : ir_build(&emitter->site->builder, instr);
    VectorOperation operation = {instr.op, instr.type, (IrType)instr.arg[0], (IrType)instr.arg[1], .aux = instr.aux};
    // Selectors take the halves of a conversion along with it.
    if (instr.op == IR_BITCAST || instr.op == IR_CONCAT)
        return instr.type;
    bool is_scalar = !ir_is_vector(operation.type) && !ir_is_vector(operation.a);
    return count_cost(emitter, instr.type, is_scalar ? 1 : ir_vector_cost(emitter->graph->function, operation));
}

Value emit_binary(Emitter *emitter, IrOp op, Value a, Value b) {
    return emit_instr(emitter, (IrInstr){op, emitted_type(emitter, a), .arg = {a, b}});
}

static Value emit_cast(Emitter *emitter, IrType type, Value value) {
    return emitted_type(emitter, value) == type ? value
                                                : emit_instr(emitter, (IrInstr){IR_BITCAST, type, .arg = {value}});
}

Value emit_extract(Emitter *emitter, Value vector, unsigned first, unsigned count) {
    if (!emitter->is_trial)
        return ir_extract(&emitter->site->builder, vector, first, count);
    IrType type = ir_vector_type(ir_element_type((IrType)vector), count);
    return count_cost(emitter, type, count == 1 ? COST_OF_LANE_MOVE : 0);
}

Value emit_shuffle(Emitter *emitter, Value a, Value b, const uint8_t *indices) {
    IrType type = emitted_type(emitter, a);
    if (!emitter->is_trial)
        return ir_shuffle(&emitter->site->builder, a, b, indices, ir_lane_count(type));
    VectorOperation operation = {IR_SHUFFLE, type, type, type, .indices = indices};
    return count_cost(emitter, type, ir_vector_cost(emitter->graph->function, operation));
}

Value emit_vector_of(Emitter *emitter, IrType type, const Value *scalars) {
    unsigned count = ir_lane_count(type);
    if (emitter->is_trial)
        return count_cost(emitter, type, ir_is_float(ir_element_type(type)) ? count : COST_OF_LANE_MOVE * count - 1);
    Value lanes[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = emit_cast(emitter, ir_element_type(type), scalars[i]);
    return ir_vector_of(&emitter->site->builder, type, lanes);
}

Value emit_load(Emitter *emitter, IrType type, Value address, int64_t offset, AliasTag tag) {
    return emitter->is_trial ? count_cost(emitter, type, 1)
                             : ir_load(&emitter->site->builder, type, address, offset, tag, 0);
}

void emit_store(Emitter *emitter, Value address, int64_t offset, Value value, AliasTag tag) {
    if (emitter->is_trial)
        count_cost(emitter, IR_VOID, 1);
    else
        ir_store(&emitter->site->builder, address, offset, value, tag, 0);
}

static void visit(Emitter *emitter, Node *node) {
    if (node->emission == emitter->emission)
        return;
    node->emission = emitter->emission;
    node->scalar = NO_VALUE;
    node->parts = NEW_ARRAY(emitter->graph->arena, Value, emitter->lanes / lanes_in_part(emitter, node->type));
}

static IrInstr instr_of(const Node *node, IrType type) {
    return (IrInstr){(uint8_t)node->op, type, node->flags & IR_SIGNALS, .aux = (uint32_t)node->aux};
}

static Value make_scalar(Emitter *emitter, Node *node) {
    IrFunction *function = emitter->graph->function;
    if (node->op == IR_CONST || node->op == IR_SPLAT) {
        if (emitter->is_trial)
            return node->type;
        return node->op == IR_CONST ? ir_int(function, node->type, node->aux)
                                    : emit_cast(emitter, node->type, (Value)node->aux);
    }
    if (!node->arg[0])
        return emitter->emit_leaf(emitter, node, 0, 1);
    IrInstr instr = instr_of(node, node->type);
    for (unsigned i = 0; i < COUNT_OF(node->arg) && node->arg[i]; i++)
        instr.operands[i] = emit_scalar(emitter, node->arg[i]);
    return emit_instr(emitter, instr);
}

Value emit_scalar(Emitter *emitter, Node *node) {
    visit(emitter, node);
    Site *site = emitter->site;
    emitter->site = &emitter->setup;
    if (!node->scalar)
        node->scalar = make_scalar(emitter, node);
    emitter->site = site;
    return node->scalar;
}

static Value emit_splat(Emitter *emitter, Node *node, unsigned count) {
    Value scalar = emit_scalar(emitter, node);
    IrType type = ir_vector_type(node->type, count);
    if (!emitter->is_trial)
        return ir_splat(&emitter->setup.builder, type, scalar);
    bool is_constant =
        node->op == IR_CONST || (node->op == IR_SPLAT && ir_op(emitter->graph->function, (Value)node->aux) == IR_CONST);
    emitter->setup.cost +=
        is_constant ? 1 : ir_vector_cost(emitter->graph->function, (VectorOperation){IR_SPLAT, type, .a = node->type});
    return type;
}

static Node *conversion(Emitter *emitter, unsigned op, IrType type, Node *operand, uint32_t aux) {
    return make_node(emitter->graph, (Node){(uint16_t)op, type, .aux = aux, .arg = {operand}});
}

// A load that extends is better than taking the upper lanes of a register apart, where that takes a step of its own.
static bool extends_from_memory(const Emitter *emitter, const Node *node) {
    enum { SIZE_OF_HALVED_REGISTER = 32 };
    const Node *source = node->arg[0];
    const Graph *graph = emitter->graph;
    return !source->arg[0] && (source->flags & NODE_PLAIN_LOAD) &&
           (node_size(node) > 2 * node_size(source) || graph->register_size >= SIZE_OF_HALVED_REGISTER) &&
           native_lane_cost(graph, node->op, node->type, source->type, 0) == 1;
}

static Value emit_widening(Emitter *emitter, Node *node, unsigned first, unsigned count) {
    Node *source = node->arg[0];
    Value lanes;
    if (extends_from_memory(emitter, node)) {
        lanes = emitter->emit_leaf(emitter, source, first, count);
    } else {
        if (node_size(node) > 2 * node_size(source))
            source = conversion(emitter, node->op, node->type - 1, source, 0);
        unsigned within = first % lanes_in_part(emitter, source->type);
        lanes = emit_extract(emitter, emit_part(emitter, source, first - within), within, count);
    }
    return emit_instr(emitter, (IrInstr){(uint8_t)node->op, ir_vector_type(node->type, count), .arg = {lanes}});
}

// A saturating conversion truncates what fits, and on some targets is the only cheap one.
static IrInstr choose_truncation(const Graph *graph, IrType type, const Node *source) {
    IrInstr best = {.op = IR_TRUNC};
    unsigned least = native_lane_cost(graph, IR_TRUNC, type, source->type, 0);
    for (IrNarrowing kind = IR_SIGNED_TO_SIGNED; kind <= IR_SIGNED_TO_UNSIGNED; kind++) {
        unsigned cost = native_lane_cost(graph, IR_NARROW, type, source->type, kind);
        if (cost && (!least || cost < least) && node_fits(source, ir_type_size(type), kind == IR_SIGNED_TO_SIGNED)) {
            best = (IrInstr){.op = IR_NARROW, .aux = kind};
            least = cost;
        }
    }
    return best;
}

// Truncates to twice the width. If truncating is dear, the unwanted bits are cleared once for all the steps.
static Node *first_truncations(Emitter *emitter, const Node *node) {
    Node *source = node->arg[0];
    unsigned size = node_size(node);
    if (!node_fits(source, size, true) && source->type == IR_I32 &&
        native_lane_cost(emitter->graph, IR_TRUNC, IR_I16, IR_I32, 0) != 1)
        source = node_binary_int(emitter->graph, IR_AND, source, (int64_t)low_mask(8 * size));
    return conversion(emitter, IR_TRUNC, node->type + 1, source, 0);
}

static Value emit_narrowing(Emitter *emitter, Node *node, unsigned first, unsigned count) {
    Node *source = node_size(node->arg[0]) > 2 * node_size(node) ? first_truncations(emitter, node) : node->arg[0];
    unsigned step = lanes_in_part(emitter, source->type);
    IrInstr instr = node->op == IR_TRUNC ? choose_truncation(emitter->graph, node->type, source) : instr_of(node, 0);
    instr.type = ir_vector_type(node->type, step);
    Value halves[2];
    for (unsigned i = 0; i < count / step; i++)
        halves[i] = emit_part(emitter, source, first + i * step);
    for (unsigned i = 0; i < count / step; i++) {
        instr.arg[0] = halves[i];
        halves[i] = emit_instr(emitter, instr);
    }
    if (step == count)
        return halves[0];
    return emit_instr(emitter, (IrInstr){IR_CONCAT, ir_vector_type(node->type, count), .arg = {halves[0], halves[1]}});
}

// Targets multiply the halves of lanes more cheaply than whole ones, where they select the two as one.
static bool is_widening_product(const Emitter *emitter, const Node *node) {
    if (node->op != IR_MUL || node->type < IR_I32)
        return false;
    for (unsigned i = 0; i < 2; i++) {
        const Node *operand = node->arg[i];
        if (!node_is_extension(operand) || operand->op != node->arg[0]->op || operand->arg[0]->type + 1 != node->type)
            return false;
    }
    return node->arg[0]->op == IR_ZEXT || native_lane_cost(emitter->graph, IR_MUL, IR_I32, IR_I32, 0) <= 2;
}

static Value emit_operation(Emitter *emitter, Node *node, unsigned first, unsigned count) {
    IrInstr instr = instr_of(node, ir_vector_type(node->type, count));
    for (unsigned i = 0; i < COUNT_OF(node->arg) && node->arg[i]; i++) {
        bool is_one_count = i == 1 && ir_is_shift(node->op) && node->arg[i]->is_uniform;
        instr.operands[i] = is_one_count ? emit_scalar(emitter, node->arg[i]) : emit_part(emitter, node->arg[i], first);
    }
    if (emitter->is_trial && is_widening_product(emitter, node))
        return count_cost(emitter, instr.type, 1);
    if (node->op == NODE_SHORT_PRODUCT) {
        instr.op = IR_SDOT;
        for (unsigned i = 0; i < 2; i++)
            instr.arg[i] = emit_cast(emitter, ir_vector_type(IR_I16, 2 * count), instr.arg[i]);
    }
    return emit_instr(emitter, instr);
}

static Value emit_permutation(Emitter *emitter, const Node *node) {
    uint8_t indices[MOST_PERMUTED];
    uint64_t digits = (uint64_t)node->aux;
    for (unsigned i = 0; i < emitter->lanes; i++, digits /= MOST_PERMUTED)
        indices[i] = digits % MOST_PERMUTED;
    Value vector = emit_part(emitter, node->arg[0], 0);
    return emit_shuffle(emitter, vector, vector, indices);
}

static Value make_part(Emitter *emitter, Node *node, unsigned first, unsigned count) {
    if (node->is_uniform)
        return first ? emit_part(emitter, node, 0) : emit_splat(emitter, node, count);
    if (!node->arg[0])
        return emitter->emit_leaf(emitter, node, first, count);
    if (node->op == NODE_PERMUTATION)
        return emit_permutation(emitter, node);
    if (node_size(node) > node_size(node->arg[0]))
        return emit_widening(emitter, node, first, count);
    if (node_size(node) < node_size(node->arg[0]))
        return emit_narrowing(emitter, node, first, count);
    return emit_operation(emitter, node, first, count);
}

void set_part(Emitter *emitter, Node *node, unsigned first, Value value) {
    visit(emitter, node);
    node->parts[first / lanes_in_part(emitter, node->type)] = value;
}

Value emit_part(Emitter *emitter, Node *node, unsigned first) {
    unsigned count = lanes_in_part(emitter, node->type);
    visit(emitter, node);
    if (!node->parts[first / count])
        set_part(emitter, node, first, make_part(emitter, node, first, count));
    return node->parts[first / count];
}
