#include "opt/vectorize/graph.h"

#include "ir/known_bits.h"

enum { COST_OF_CONSTANT_DIVISION = 5, COST_OF_EXPANDED_COUNT = 12 };

IrType lane_type(IrType scalar) {
    if (ir_is_word(scalar))
        return ir_integer_type(ir_type_size(scalar));
    return scalar == IR_F32 || scalar == IR_F64 ? scalar : IR_VOID;
}

unsigned native_lane_cost(const Graph *graph, IrOp op, IrType result, IrType operand, uint32_t aux) {
    unsigned lanes = graph->register_size / MAX(ir_type_size(result), ir_type_size(operand));
    VectorOperation operation = {op, ir_vector_type(result, lanes), ir_vector_type(operand, lanes), .aux = aux};
    if (op >= IR_SDOT && op <= IR_USAD)
        operation.a = ir_vector_type(operand, graph->register_size / ir_type_size(operand));
    operation.b = ir_ops[op].operand_count > 1 ? operation.a : IR_VOID;
    return ir_native_vector_cost(graph->function, &operation);
}

// The magnitude bits of the widest number in the range.
static uint64_t signed_span(Range range) {
    uint64_t least = (uint64_t)(range.least < 0 ? ~range.least : range.least);
    uint64_t greatest = (uint64_t)(range.greatest < 0 ? ~range.greatest : range.greatest);
    return least | greatest ? low_mask(floor_log2(least | greatest) + 1) : 0;
}

static Range range_of_extreme(unsigned op, Range a, Range b, unsigned bits) {
    IrCondition condition = (is_greatest_op(op) ? IR_GE : IR_LE) | (is_signed_extreme(op) ? 0 : IR_UNSIGNED);
    Range either = range_intersect(range_unite(a, b), range_of_type(bits), bits);
    return range_restrict(range_restrict(either, condition, a, bits), condition, b, bits);
}

static Range range_of_integers(const Node *node, Range a, Range b, unsigned bits) {
    unsigned flags = 0;
    switch (node->op) {
    case IR_NEG:
    case IR_NOT:
        return range_of_operation(IR_SUB, &flags, range_of_constant(node->op == IR_NEG ? 0 : -1, bits), a, bits);
    case IR_AND:
    case IR_OR:
    case IR_XOR: {
        int64_t span = (int64_t)(signed_span(a) | signed_span(b));
        bool keeps_masks = node_is_mask(node->arg[0]) && node_is_mask(node->arg[1]);
        Range by_sign = range_signed(~span, keeps_masks ? 0 : span, bits);
        return range_intersect(range_of_operation(node->op, &flags, a, b, bits), by_sign, bits);
    }
    case IR_ABS:
        return range_unsigned(0, MAX(a.least < 0 ? -(uint64_t)a.least : 0, (uint64_t)MAX(a.greatest, 0)), bits);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return range_of_conversion(node->op, a, bits);
    case IR_NARROW:
        return range_of_conversion(IR_TRUNC, a, bits);
    case IR_USUB_SAT:
        return range_unsigned(0, a.unsigned_greatest, bits);
    case IR_POPCOUNT:
        return range_unsigned(0, bits, bits);
    case IR_BLEND:
        return range_unite(b, node->arg[2]->range);
    default:
        return is_extreme_op(node->op) ? range_of_extreme(node->op, a, b, bits)
                                       : range_of_operation(node->op, &flags, a, b, bits);
    }
}

static Range find_range(const Graph *graph, const Node *node) {
    unsigned bits = ir_type_bits(node->type);
    if (node->op == IR_CONST)
        return range_of_constant(node->aux, bits);
    if (node->op == IR_MASK)
        return range_signed(-1, 0, bits);
    if (node->op == IR_SPLAT && ir_is_integer(node->type)) {
        KnownBits known = ir_known_bits(graph->function, (Value)node->aux);
        return range_unsigned(known.ones, ~known.zeros & low_mask(bits), bits);
    }
    if (!node->arg[0] || !ir_is_integer(node->type) || !ir_is_integer(node->arg[0]->type) || node->op >= IR_OP_COUNT)
        return range_of_type(bits);
    return range_of_integers(node, node->arg[0]->range, node->arg[node->arg[1] != NULL]->range, bits);
}

static bool are_alike(const Node *a, const Node *b) {
    return a->op == b->op && a->type == b->type && a->flags == b->flags && a->aux == b->aux && a->arg[0] == b->arg[0] &&
           a->arg[1] == b->arg[1] && a->arg[2] == b->arg[2];
}

Node *make_node(Graph *graph, Node model) {
    uint64_t hash = hash_mix((uint64_t)(model.op << 8 | model.type), (uint64_t)model.aux);
    model.is_uniform |= model.op == IR_CONST || model.op == IR_SPLAT || model.arg[0];
    for (unsigned i = 0; i < COUNT_OF(model.arg) && model.arg[i]; i++) {
        hash = hash_mix(hash, model.arg[i]->id);
        model.is_uniform &= model.arg[i]->is_uniform;
        model.carried |= model.arg[i]->carried;
    }
    for (Node *old = map_get(&graph->table, hash).pointer; old; old = old->next_alike)
        if (are_alike(old, &model))
            return old;
    model.range = find_range(graph, &model);
    if (model.op != IR_CONST && model.range.least == model.range.greatest)
        return node_int(graph, model.type, model.range.least);
    MapValue *list = map_slot(graph->arena, &graph->table, hash);
    model.next_alike = list->pointer;
    model.id = ++graph->node_count;
    return list->pointer = arena_copy(graph->arena, &model, sizeof model);
}

Node *node_leaf(Graph *graph, unsigned op, IrType type, uint32_t index) {
    return make_node(graph, (Node){(uint16_t)op, type, .aux = index, .carried = op == NODE_CARRIED ? 1u << index : 0});
}

Node *node_int(Graph *graph, IrType type, int64_t number) {
    return make_node(graph, (Node){IR_CONST, type, .aux = sign_extend((uint64_t)number, ir_type_bits(type))});
}

Node *node_of_scalar(Graph *graph, Value value) {
    const IrFunction *function = graph->function;
    IrType type = lane_type(ir_type_of(function, value));
    IrOp op = ir_op(function, value);
    int64_t number;
    if (ir_get_int(function, value, &number))
        return node_int(graph, type, number);
    // A blend may read its operand twice, and must find the same.
    if (op == IR_UNDEF)
        return node_of_scalar(graph, ir_const(graph->function, type, wide_from_unsigned(0)));
    if (op == IR_ZEXT || op == IR_SEXT)
        return node_resize(graph, type, node_of_scalar(graph, ir_arg(function, value, 0)), op == IR_SEXT);
    return node_leaf(graph, IR_SPLAT, type, value);
}

Node *mask_of_truth(Graph *graph, Node *truth) {
    if (node_is_int(truth, 0) || node_is_int(truth, 1))
        return node_int(graph, truth->type, -truth->aux);
    return truth->op == IR_NEG && node_is_mask(truth->arg[0]) ? truth->arg[0] : NULL;
}

Node *node_unary(Graph *graph, IrOp op, Node *a) {
    if ((op == IR_NEG || op == IR_NOT) && a->op == op)
        return a->arg[0];
    return make_node(graph, (Node){op, a->type, .arg = {a}});
}

static Node *simplify_by_constant(Graph *graph, IrOp op, Node *a, Node *b) {
    int64_t number = b->aux;
    switch (op) {
    case IR_SUB:
        return node_binary_int(graph, IR_ADD, a, (int64_t) - (uint64_t)number);
    case IR_MUL:
        return number > 0 && is_power_of_two((uint64_t)number)
                   ? node_binary_int(graph, IR_SHL, a, floor_log2((uint64_t)number))
                   : NULL;
    case IR_SHL:
        if ((a->op == IR_LSHR || a->op == IR_ASHR) && a->arg[1] == b && (uint64_t)number < ir_type_bits(a->type))
            return node_binary_int(graph, IR_AND, a->arg[0], (int64_t)~low_mask((unsigned)number));
        return number == 0 ? a : NULL;
    case IR_AND: {
        uint64_t possible = low_mask(floor_log2(a->range.unsigned_greatest | 1) + 1);
        return a->op == IR_CONST ? node_int(graph, a->type, a->aux & number) : possible & ~(uint64_t)number ? NULL : a;
    }
    case IR_XOR:
        return number == -1 ? node_unary(graph, IR_NOT, a) : number == 0 ? a : NULL;
    default:
        return number == 0 && (op == IR_ADD || op == IR_OR || ir_is_shift(op)) ? a : NULL;
    }
}

// A minimum or maximum that the ranges decide.
static Node *simplify_extreme(IrOp op, Node *a, Node *b) {
    IrCondition outcomes = range_outcomes(a->range, b->range, !is_signed_extreme(op));
    if (!(outcomes & IR_LT))
        return is_greatest_op(op) ? a : b;
    return outcomes & IR_GT ? NULL : is_greatest_op(op) ? b : a;
}

Node *node_binary(Graph *graph, IrOp op, Node *a, Node *b) {
    if (ir_op_is(op, OP_COMMUTES) && ((a->is_uniform && !b->is_uniform) || a->op == IR_CONST))
        SWAP(Node *, a, b);
    if (ir_is_shift(op))
        b = node_resize(graph, b->is_uniform ? IR_I32 : a->type, b, false);
    Node *simpler = is_extreme_op(op)   ? simplify_extreme(op, a, b)
                    : b->op == IR_CONST ? simplify_by_constant(graph, op, a, b)
                                        : NULL;
    if (simpler)
        return simpler;
    if (op == IR_SUB && node_is_int(a, 0))
        return node_unary(graph, IR_NEG, b);
    if (op >= IR_AND && op <= IR_XOR && a->op == IR_NEG) {
        Node *first = mask_of_truth(graph, a);
        Node *second = mask_of_truth(graph, b);
        if (first && second)
            return node_unary(graph, IR_NEG, node_binary(graph, op, first, second));
    }
    return make_node(graph, (Node){op, a->type, .arg = {a, b}});
}

Node *node_binary_int(Graph *graph, IrOp op, Node *a, int64_t b) {
    return node_binary(graph, op, a, node_int(graph, ir_is_shift(op) ? IR_I32 : a->type, b));
}

Node *node_resize(Graph *graph, IrType type, Node *a, bool is_signed) {
    if (a->type == type)
        return a;
    if (a->op == IR_CONST)
        return node_int(graph, type, is_signed ? a->aux : (int64_t)a->range.unsigned_least);
    if (a->op == IR_NEG && node_is_mask(a->arg[0]))
        return node_unary(graph, IR_NEG, node_resize(graph, type, a->arg[0], true));
    bool narrows = type < a->type;
    if (a->op == IR_TRUNC && (narrows || node_fits(a->arg[0], node_size(a), is_signed)))
        return node_resize(graph, type, a->arg[0], is_signed);
    if (a->op == IR_ZEXT || (a->op == IR_SEXT && (narrows || is_signed)))
        return node_resize(graph, type, a->arg[0], a->op == IR_SEXT);
    IrOp op = narrows ? IR_TRUNC : is_signed && a->range.least < 0 ? IR_SEXT : IR_ZEXT;
    return make_node(graph, (Node){op, type, .arg = {a}});
}

Node *node_bitcast(Graph *graph, IrType type, Node *a) {
    if (a->op == IR_BITCAST)
        a = a->arg[0];
    return a->type == type ? a : make_node(graph, (Node){IR_BITCAST, type, .arg = {a}});
}

Node *node_mask(Graph *graph, IrCondition condition, Node *a, Node *b) {
    Node *mask = node_is_int(b, 0) && (condition == IR_NE || condition == IR_EQ) ? mask_of_truth(graph, a) : NULL;
    if (mask)
        return condition == IR_NE ? mask : node_unary(graph, IR_NOT, mask);
    uint16_t flags = ir_is_float(a->type) ? IR_SIGNALS : 0;
    return make_node(graph, (Node){IR_MASK, ir_mask_type(a->type), .flags = flags, .aux = condition, .arg = {a, b}});
}

Node *node_test(Graph *graph, Node *truth) {
    return node_mask(graph, IR_NE, truth, node_int(graph, truth->type, 0));
}

bool has_lanewise_form(const IrFunction *function, const IrInstr *instr) {
    if (instr->op < IR_ADD || instr->op >= IR_SMIN || ir_is_overflow_test(instr->op) || !lane_type(instr->type) ||
        !may_speculate(function, instr))
        return false;
    IR_EACH_OPERAND (operand, instr)
        if (!lane_type(ir_type_of(function, ir_resolve(function, *operand))))
            return false;
    return true;
}

static Node *node_of_comparison(Graph *graph, const IrInstr *instr, Node *a, Node *b) {
    Node *mask = instr->op == IR_CMP
                     ? node_mask(graph, instr->aux, a, b)
                     : make_node(graph, (Node){IR_MASK, ir_mask_type(a->type), .flags = instr->flags & IR_SIGNALS,
                                               .aux = instr->aux, .arg = {a, b}});
    return node_unary(graph, IR_NEG, node_resize(graph, IR_TRUTH, mask, true));
}

Node *node_of_instr(Graph *graph, const IrInstr *instr, Node **operands) {
    IrType type = lane_type(instr->type);
    Node *a = operands[0];
    switch (instr->op) {
    case IR_CMP:
    case IR_FCMP:
        return node_of_comparison(graph, instr, a, operands[1]);
    case IR_SELECT:
        return node_blend(graph, node_test(graph, a), operands[1], operands[2]);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return node_resize(graph, type, a, instr->op == IR_SEXT);
    case IR_BITCAST:
        return node_bitcast(graph, type, a);
    case IR_PTRADD:
        return node_binary(graph, IR_ADD, a, operands[1]);
    case IR_FMA:
        return make_node(graph, (Node){IR_FMA, type, .arg = {a, operands[1], operands[2]}});
    default:
        break;
    }
    if (ir_is_conversion(instr->op) || instr->op == IR_FROUND)
        return make_node(graph, (Node){instr->op, type, .aux = instr->aux, .arg = {a}});
    if (ir_operand_count(instr) == 1)
        return node_unary(graph, instr->op, a);
    Node *b = operands[1];
    // Only the clamping of a sum with an unknown amount has a use for the flag.
    bool adds_amount = (instr->op == IR_ADD || instr->op == IR_SUB) && (instr->flags & IR_NO_SIGNED_WRAP) &&
                       a->is_uniform != b->is_uniform && a->op != IR_CONST && b->op != IR_CONST;
    if (adds_amount && instr->op == IR_ADD && a->is_uniform)
        SWAP(Node *, a, b);
    return adds_amount ? make_node(graph, (Node){instr->op, type, .flags = IR_NO_SIGNED_WRAP, .arg = {a, b}})
                       : node_binary(graph, instr->op, a, b);
}

unsigned scalar_cost(const IrFunction *function, const IrInstr *instr) {
    if (instr->op == IR_POPCOUNT &&
        !function->module->context->target->costs.is_native(&function->options, instr->op, instr->type))
        return COST_OF_EXPANDED_COUNT;
    return ir_is_division(instr->op) ? COST_OF_CONSTANT_DIVISION : instr_cost(function, instr);
}
