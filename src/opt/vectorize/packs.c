#include "opt/vectorize/packs.h"

#include "ir/uses.h"

enum { DEEPEST_PACK = 24, MOST_PACKS = 200 };
// How many instructions an access may be moved past.
enum { LONGEST_DELAY = 400 };
// How deep two operands are compared, to put those of a commutative operation in matching order.
enum { DEPTH_OF_LIKENESS = 3 };

Address access_address(const IrFunction *function, Value access) {
    const IrInstr *instr = ir_instr(function, access);
    Value pointer = ir_resolve(function, instr->arg[0]);
    const IrInstr *base = ir_instr(function, pointer);
    if (ir_is_address(base->op))
        return (Address){pair_key(base->op, base->address.base),
                         (int64_t)((uint64_t)base->address.offset + (uint64_t)instr->offset)};
    return (Address){pointer, instr->offset};
}

uint32_t position_in_block(Packer *packer, Value value) {
    if (packer->numbered != packer->block) {
        if (!packer->positions)
            packer->positions = NEW_UNSET_ARRAY(packer->optimizer->scratch, uint32_t, packer->known_values);
        uint32_t position = 0;
        IR_EACH_INSTR (each, packer->function, packer->block)
            if (each < packer->known_values)
                packer->positions[each] = position++;
        packer->numbered = packer->block;
    }
    return packer->positions[value];
}

static bool stands_in_way(Packer *packer, Value access, const IrInstr *instr) {
    const IrInstr *moved = ir_instr(packer->function, access);
    if (!packer->oracle.function) {
        IrOrder order = opt_order(packer->optimizer);
        packer->oracle = alias_oracle(packer->function, &order, packer->optimizer->scratch);
    }
    Place place = place_of(&packer->oracle, moved);
    return may_overwrite_place(&packer->oracle, instr, &place) ||
           (moved->op == IR_STORE && may_read_place(&packer->oracle, instr, &place));
}

bool may_delay(Packer *packer, const Value *accesses, unsigned count, const Map *delayed, Value *last) {
    const IrFunction *function = packer->function;
    Value first = *last = accesses[0];
    for (unsigned i = 1; i < count; i++) {
        uint32_t position = position_in_block(packer, accesses[i]);
        first = position < position_in_block(packer, first) ? accesses[i] : first;
        *last = position > position_in_block(packer, *last) ? accesses[i] : *last;
    }
    if (position_in_block(packer, *last) - position_in_block(packer, first) > LONGEST_DELAY)
        return false;
    Value waiting[MOST_PACKED];
    unsigned waiting_count = 0;
    for (Value value = first; value != *last; value = ir_instr(function, value)->next) {
        const IrInstr *instr = ir_instr(function, value);
        if (!ir_op_is(instr->op, OP_UPDATES))
            continue;
        bool is_one = false;
        for (unsigned i = 0; i < count; i++)
            is_one |= accesses[i] == value;
        if (is_one) {
            waiting[waiting_count++] = value;
            continue;
        }
        Value later = (Value)map_get(delayed, value).number;
        if (later && position_in_block(packer, later) > position_in_block(packer, *last))
            continue;
        if ((instr->op != IR_LOAD && instr->op != IR_STORE) || !is_plain_access(instr))
            return false;
        for (unsigned i = 0; i < waiting_count && (instr->op == IR_STORE || ir_op(function, first) == IR_STORE); i++)
            if (--packer->budget < 0 || stands_in_way(packer, waiting[i], instr))
                return false;
    }
    return true;
}

PackTree *new_pack_tree(Packer *packer, unsigned lanes) {
    arena_release_all(&packer->tree);
    PackTree *tree = NEW(&packer->tree, PackTree);
    tree->packer = packer;
    tree->graph = new_graph(packer->function, &packer->tree);
    tree->lanes = lanes;
    return tree;
}

static bool is_local(const PackTree *tree, Value value) {
    return value < tree->packer->known_values && ir_instr(tree->graph.function, value)->block == tree->packer->block;
}

static void mark_all(PackTree *tree, Map *set, const Value *scalars) {
    for (unsigned i = 0; i < tree->lanes; i++)
        map_slot(tree->graph.arena, set, scalars[i])->number = true;
}

static int64_t lowest_offset(const PackTree *tree, const Value *loads) {
    int64_t lowest = INT64_MAX;
    for (unsigned i = 0; i < tree->lanes; i++)
        lowest = MIN(lowest, access_address(tree->graph.function, loads[i]).offset);
    return lowest;
}

// They must cover a run of memory. In one register, they may do so in any order.
static Node *read_loads(PackTree *tree, const Value *loads, uint32_t index) {
    const IrFunction *function = tree->graph.function;
    IrType type = lane_type(ir_type_of(function, loads[0]));
    uint64_t size = ir_type_size(type);
    uint64_t lowest = (uint64_t)lowest_offset(tree, loads);
    uint64_t seen = 0;
    bool is_in_order = true;
    for (unsigned i = 0; i < tree->lanes; i++) {
        Address address = access_address(function, loads[i]);
        uint64_t distance = (uint64_t)address.offset - lowest;
        if (!is_plain_access(ir_instr(function, loads[i])) || address.base != access_address(function, loads[0]).base ||
            distance % size || distance / size >= tree->lanes)
            return NULL;
        seen |= (uint64_t)1 << distance / size;
        is_in_order &= distance / size == i;
    }
    Value last;
    if (seen != low_mask(tree->lanes) || (!is_in_order && tree->lanes * size > tree->graph.register_size) ||
        !may_delay(tree->packer, loads, tree->lanes, &tree->delayed, &last))
        return NULL;
    return make_node(&tree->graph, (Node){IR_LOAD, type, .flags = is_in_order ? NODE_PLAIN_LOAD : 0, .aux = index});
}

static unsigned likeness(const IrFunction *function, Value a, Value b, unsigned depth) {
    const IrInstr *first = ir_instr(function, a);
    const IrInstr *second = ir_instr(function, b);
    if (first->op != second->op || a == b)
        return a == b ? 4 : 0;
    if (first->op == IR_LOAD)
        return access_address(function, a).base == access_address(function, b).base ? 3 : 1;
    unsigned score = 1;
    for (unsigned i = 0; depth && ir_op_is(first->op, OP_PURE) && i < ir_operand_count(first); i++)
        score += likeness(function, ir_arg(function, a, i), ir_arg(function, b, i), depth - 1);
    return score;
}

static IrOp opposite_of(IrOp op) {
    return op == IR_ADD ? IR_SUB : op == IR_SUB ? IR_ADD : op == IR_FADD ? IR_FSUB : op == IR_FSUB ? IR_FADD : IR_NOP;
}

// Takes a value as an operation like `model`. Folding has made x * 4 a shift, x * 2.0 a sum, and x + 0 plain x.
static bool view_as(const PackTree *tree, const IrInstr *model, Value value, IrInstr *view) {
    IrFunction *function = tree->graph.function;
    *view = *ir_instr(function, value);
    if (is_local(tree, value) && (view->op == model->op || (view->op && view->op == opposite_of(model->op))))
        return view->aux == model->aux && has_lanewise_form(function, view) &&
               ir_type_of(function, view->arg[0]) == ir_type_of(function, model->arg[0]);
    if (model->op == IR_FMUL && view->op == IR_FADD && view->arg[0] == view->arg[1] && is_local(tree, value)) {
        uint64_t two = (uint64_t)1 << (ir_type_bits(model->type) - 2);
        IrType type = view->type;
        view->op = IR_FMUL;
        view->arg[1] = ir_const(function, type, wide_from_unsigned(two));
        return true;
    }
    int64_t number;
    if (!ir_is_integer(model->type) || !ir_get_int(function, model->arg[1], &number) ||
        !(ir_op_is(model->op, OP_ASSOCIATES) || ir_is_shift(model->op)) || view->op == IR_CONST)
        return false;
    bool is_scaled = model->op == IR_MUL && view->op == IR_SHL && ir_get_int(function, view->arg[1], &number) &&
                     (uint64_t)number < ir_type_bits(model->type);
    int64_t operand = is_scaled ? (int64_t)((uint64_t)1 << number) : model->op == IR_AND ? -1 : model->op == IR_MUL;
    *view = (IrInstr){model->op, model->type, .arg = {is_scaled ? view->arg[0] : value}};
    view->arg[1] = ir_int(function, ir_type_of(function, model->arg[1]), operand);
    return true;
}

static Node *read_scalars(PackTree *tree, const Value *scalars, unsigned depth);

// Where some lanes add and others subtract, all add, and those others' second operand is negated.
static Node *negate_some(PackTree *tree, Node *operand, const IrInstr *views, unsigned depth) {
    Graph *graph = &tree->graph;
    IrType type = ir_mask_type(operand->type);
    Value flips[MOST_PACKED];
    for (unsigned i = 0; i < tree->lanes; i++) {
        uint64_t sign = (uint64_t)1 << (ir_type_bits(type) - 1);
        flips[i] = ir_int(graph->function, type, views[i].op == IR_FSUB ? (int64_t)sign : -(views[i].op == IR_SUB));
    }
    Node *flip = read_scalars(tree, flips, depth);
    Node *flipped = node_binary(graph, IR_XOR, node_bitcast(graph, type, operand), flip);
    return type == operand->type ? node_binary(graph, IR_SUB, flipped, flip)
                                 : node_bitcast(graph, operand->type, flipped);
}

static bool view_all_as(const PackTree *tree, Value model, const Value *scalars, IrInstr *views) {
    const IrFunction *function = tree->graph.function;
    if (!is_local(tree, model) || !has_lanewise_form(function, ir_instr(function, model)))
        return false;
    IrInstr instr = *ir_instr(function, model);
    unsigned alike = 0;
    for (unsigned i = 0; i < tree->lanes; i++) {
        if (!view_as(tree, &instr, scalars[i], &views[i]) ||
            (ir_op_is(instr.op, OP_MAY_TRAP) && views[i].arg[1] != instr.arg[1]) ||
            (instr.op == IR_FCMP && views[i].flags != instr.flags))
            return false;
        alike += views[i].arg[0] != scalars[i];
    }
    return 2 * alike >= tree->lanes;
}

static void order_operands(const IrFunction *function, IrInstr *views, unsigned count) {
    // A lane whose operands cannot be exchanged sets the pattern.
    const IrInstr *model = views;
    for (unsigned i = 0; i < count; i++)
        model = ir_op_is(views[i].op, OP_COMMUTES) ? model : &views[i];
    for (IrInstr *view = views; view < views + count; view++) {
        if (!ir_op_is(view->op, OP_COMMUTES))
            continue;
        unsigned scores[2] = {0, 0};
        for (unsigned i = 0; i < 4; i++)
            scores[i / 2] += likeness(function, model->arg[i % 2], view->arg[i % 2 != i / 2], DEPTH_OF_LIKENESS);
        if (scores[1] > scores[0])
            SWAP(Value, view->arg[0], view->arg[1]);
    }
}

static Node *read_operations(PackTree *tree, const Value *scalars, unsigned depth) {
    IrInstr views[MOST_PACKED];
    unsigned model = 0;
    while (!view_all_as(tree, scalars[model], scalars, views))
        if (++model == MIN(tree->lanes, 3))
            return NULL;
    order_operands(tree->graph.function, views, tree->lanes);
    IrInstr instr = views[model];
    Node *operands[3] = {NULL};
    bool is_mixed = false;
    for (unsigned k = 0; k < ir_operand_count(&instr); k++) {
        Value column[MOST_PACKED];
        for (unsigned i = 0; i < tree->lanes; i++) {
            column[i] = views[i].operands[k];
            is_mixed |= views[i].op != instr.op;
            instr.flags &= views[i].flags;
        }
        operands[k] = read_scalars(tree, column, depth + 1);
    }
    if (is_mixed) {
        instr = (IrInstr){ir_is_float(instr.type) ? IR_FADD : IR_ADD, .type = instr.type};
        operands[1] = negate_some(tree, operands[1], views, depth);
    }
    return node_of_instr(&tree->graph, &instr, operands);
}

static Node *read_constants(PackTree *tree, const Value *scalars, uint32_t index) {
    const IrFunction *function = tree->graph.function;
    IrType type = lane_type(ir_type_of(function, scalars[0]));
    Range range = {0};
    for (unsigned i = 0; i < tree->lanes; i++) {
        int64_t number;
        if (!ir_get_int(function, scalars[i], &number))
            return NULL;
        Range own = range_of_constant(number, ir_type_bits(type));
        range = i ? range_unite(range, own) : own;
    }
    Node *node = node_leaf(&tree->graph, NODE_CONSTANTS, type, index);
    node->range = range;
    return node;
}

static bool are_all(const PackTree *tree, const Value *scalars, IrOp op) {
    for (unsigned i = 0; i < tree->lanes; i++)
        if (ir_op(tree->graph.function, scalars[i]) != op || (op == IR_LOAD && !is_local(tree, scalars[i])))
            return false;
    return true;
}

// Where each scalar is a lane of one vector that is computed anyway.
static Node *read_permutation(PackTree *tree, const Value *scalars) {
    for (uint32_t i = 0; i < tree->packs.count && tree->lanes <= MOST_PERMUTED; i++) {
        const Pack *known = tree->packs.items[i];
        if (!known->node || known->node->op == NODE_SCALARS || known->node->is_uniform ||
            tree->lanes * node_size(known->node) > tree->graph.register_size)
            continue;
        uint64_t digits = 0;
        unsigned lane = 0;
        for (unsigned k = tree->lanes; k-- > 0 && lane < tree->lanes; digits = digits * MOST_PERMUTED + lane)
            for (lane = 0; lane < tree->lanes && known->scalars[lane] != scalars[k];)
                lane++;
        if (lane < tree->lanes)
            return make_node(&tree->graph,
                             (Node){NODE_PERMUTATION, known->node->type, .aux = (int64_t)digits, .arg = {known->node}});
    }
    return NULL;
}

static Node *read_new_pack(PackTree *tree, const Value *scalars, uint32_t index, unsigned depth) {
    Node *node = are_all(tree, scalars, IR_CONST) ? NULL : read_permutation(tree, scalars);
    if (node)
        return node;
    if (memcmp(scalars, scalars + 1, (tree->lanes - 1) * sizeof *scalars) == 0) {
        mark_all(tree, &tree->inputs, scalars);
        return node_of_scalar(&tree->graph, scalars[0]);
    }
    if (are_all(tree, scalars, IR_LOAD))
        node = read_loads(tree, scalars, index);
    else if (are_all(tree, scalars, IR_CONST))
        node = read_constants(tree, scalars, index);
    else if (depth < DEEPEST_PACK && index < MOST_PACKS && (tree->packer->budget -= tree->lanes) >= 0)
        node = read_operations(tree, scalars, depth);
    mark_all(tree, node ? &tree->members : &tree->inputs, scalars);
    return node ? node
                : node_leaf(&tree->graph, NODE_SCALARS, lane_type(ir_type_of(tree->graph.function, scalars[0])), index);
}

static Node *read_scalars(PackTree *tree, const Value *scalars, unsigned depth) {
    VEC_EACH (Pack *const, known, tree->packs)
        if ((*known)->node && memcmp((*known)->scalars, scalars, tree->lanes * sizeof *scalars) == 0)
            return (*known)->node;
    Pack *pack = NEW(tree->graph.arena, Pack);
    memcpy(pack->scalars, scalars, tree->lanes * sizeof *scalars);
    VEC_PUSH(tree->graph.arena, tree->packs, pack);
    return pack->node = read_new_pack(tree, scalars, tree->packs.count - 1, depth);
}

Node *read_pack(PackTree *tree, const Value *scalars) {
    return read_scalars(tree, scalars, 0);
}

unsigned saving_without(PackTree *tree, Value value) {
    Packer *packer = tree->packer;
    const IrInstr *instr = ir_instr(packer->function, value);
    if (!packer->use_counts)
        packer->use_counts = ir_count_uses(packer->function, packer->optimizer->scratch);
    unsigned saving = scalar_cost(packer->function, instr);
    for (uint32_t i = instr->op == IR_LOAD || instr->op == IR_STORE; i < ir_operand_count(instr); i++) {
        Value operand = instr->operands[i];
        if (!map_get(&tree->members, operand).number || map_get(&tree->inputs, operand).number ||
            !is_local(tree, operand))
            continue;
        if (++map_slot(tree->graph.arena, &tree->lost_uses, operand)->number == packer->use_counts[operand])
            saving += saving_without(tree, operand);
    }
    return saving;
}

// The vector is loaded where the last of its scalars is.
static Value emit_packed_load(PackTree *tree, const Node *leaf, unsigned first, unsigned count) {
    Emitter *emitter = &tree->emitter;
    IrFunction *function = tree->graph.function;
    const Value *loads = tree->packs.items[leaf->aux]->scalars;
    int64_t lowest = lowest_offset(tree, loads);
    IrInstr model = *ir_instr(function, loads[0]);
    Value last = loads[0];
    uint8_t indices[MOST_PACKED];
    for (unsigned i = 0; i < tree->lanes; i++) {
        indices[i] = (uint8_t)((access_address(function, loads[i]).offset - lowest) / node_size(leaf));
        model.aux = ir_instr(function, loads[i])->aux == model.aux ? model.aux : 0;
        last = position_in_block(tree->packer, loads[i]) > position_in_block(tree->packer, last) ? loads[i] : last;
    }
    IrBuilder builder = emitter->site->builder;
    emitter->site->builder = ir_builder_before(function, last);
    int64_t offset = model.offset + ((int64_t)first - indices[0]) * node_size(leaf);
    Value vector = emit_load(emitter, ir_vector_type(leaf->type, count), model.arg[0], offset, model.aux);
    emitter->site->builder = builder;
    return leaf->flags & NODE_PLAIN_LOAD ? vector : emit_shuffle(emitter, vector, vector, indices);
}

static Value emit_leaf(Emitter *emitter, Node *leaf, unsigned first, unsigned count) {
    PackTree *tree = (PackTree *)emitter;
    IrFunction *function = tree->graph.function;
    if (leaf->op == IR_LOAD)
        return emit_packed_load(tree, leaf, first, count);
    IrType type = ir_vector_type(leaf->type, count);
    const Value *scalars = tree->packs.items[leaf->aux]->scalars;
    if (emitter->is_trial && are_all(tree, scalars, IR_CONST))
        return emit_load(emitter, type, NO_VALUE, 0, 0);
    Value lanes[MOST_PACKED];
    for (unsigned i = 0; i < count; i++) {
        int64_t number;
        bool is_number = ir_get_int(function, scalars[first + i], &number);
        lanes[i] = is_number ? ir_int(function, leaf->type, number) : scalars[first + i];
    }
    return emit_vector_of(emitter, type, lanes);
}

void start_pack_emitter(PackTree *tree, Value before) {
    IrBuilder builder = ir_builder_before(tree->graph.function, before);
    start_emitter(&tree->emitter, &tree->graph, tree->lanes, emit_leaf, before ? &builder : NULL, &builder);
}

void move_pack_emitter(PackTree *tree, Value before) {
    tree->emitter.body.builder = tree->emitter.setup.builder = ir_builder_before(tree->graph.function, before);
}
