// Operations that vectors have and C lacks, found by the ranges of their operands:
//
//     clamp(a + b, 0, 255)    =>    uadd_sat(a, b)      (a + b + 1) >> 1    =>    uavg(a, b)
//     (a * b) >> 16           =>    smulh(a, b)         abs(a - b)          =>    max(a, b) - min(a, b)
//
// and products that are cheaper some other way. Each truncates its operands; narrow.c then spares most of that.
#include "opt/vectorize/narrow.h"

// A product by a constant becomes two shifts and a sum if it would take this many instructions.
enum { DEAR_PRODUCT = 3 };

// A value that is held to the range of a narrower type.
typedef struct {
    Node *subject;
    IrType type;
    bool is_signed;
} Clamp;

static bool is_native(const Graph *graph, IrOp op, IrType type) {
    return native_lane_cost(graph, op, type, type, 0);
}

static Node *apply_narrow(Graph *graph, IrOp op, IrType type, Node *a, Node *b) {
    a = node_resize(graph, type, a, false);
    return node_binary(graph, op, a, node_resize(graph, type, b, false));
}

// Whether it is a minimum or maximum with a constant, in what comes to signed order.
static bool is_signed_limit(const Node *node) {
    return is_extreme_op(node->op) && node->arg[1]->op == IR_CONST &&
           (is_signed_extreme(node->op) || (node->arg[0]->range.least >= 0 && node->arg[1]->aux >= 0));
}

// The subject's own range may stand in for one of the two limits.
static bool find_clamp(Node *node, IrType type, bool is_signed, Clamp *clamp) {
    int64_t greatest = (int64_t)low_mask(ir_type_bits(type) - is_signed);
    int64_t least = is_signed ? ~greatest : 0;
    Node *subject = node;
    while (is_signed_limit(subject) && subject->arg[1]->aux == (is_greatest_op(subject->op) ? least : greatest))
        subject = subject->arg[0];
    *clamp = (Clamp){subject, type, is_signed};
    return subject != node && node_fits(node, ir_type_size(type), is_signed);
}

// Only one of the two steps changes anything.
static Node *saturate_by_amount(Graph *graph, const Clamp *clamp) {
    const Node *sum = clamp->subject;
    Node *amount = sum->arg[1];
    int64_t limit = (int64_t)low_mask(ir_type_bits(clamp->type));
    Node *up = node_binary_int(graph, IR_SMIN, node_binary_int(graph, IR_SMAX, amount, 0), limit);
    Node *down = node_binary_int(graph, IR_SMAX, node_binary_int(graph, IR_SMIN, amount, 0), -limit);
    down = node_unary(graph, IR_NEG, down);
    if (sum->op == IR_SUB)
        SWAP(Node *, up, down);
    Node *raised = node_is_int(up, 0) ? sum->arg[0] : apply_narrow(graph, IR_UADD_SAT, clamp->type, sum->arg[0], up);
    return node_is_int(down, 0) ? raised : apply_narrow(graph, IR_USUB_SAT, clamp->type, raised, down);
}

static Node *saturate_sum(Graph *graph, const Clamp *clamp) {
    const Node *sum = clamp->subject;
    unsigned size = ir_type_size(clamp->type);
    IrOp op = sum->op == IR_ADD ? (clamp->is_signed ? IR_SADD_SAT : IR_UADD_SAT)
                                : (clamp->is_signed ? IR_SSUB_SAT : IR_USUB_SAT);
    if ((sum->op != IR_ADD && sum->op != IR_SUB) || !node_fits(sum->arg[0], size, clamp->is_signed) ||
        !is_native(graph, op, clamp->type))
        return NULL;
    if (node_fits(sum->arg[1], size, clamp->is_signed))
        return apply_narrow(graph, op, clamp->type, sum->arg[0], sum->arg[1]);
    bool cannot_wrap = (sum->flags & IR_NO_SIGNED_WRAP) || node_fits(sum->arg[1], node_size(sum) / 2, true);
    return !clamp->is_signed && sum->arg[1]->is_uniform && cannot_wrap ? saturate_by_amount(graph, clamp) : NULL;
}

static Node *find_saturating_sum(Graph *graph, Node *node) {
    for (IrType type = IR_I8; type < node->type; type++) {
        for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
            Clamp clamp;
            Node *result = find_clamp(node, type, is_signed, &clamp) ? saturate_sum(graph, &clamp) : NULL;
            if (result)
                return node_resize(graph, node->type, result, is_signed);
        }
    }
    return NULL;
}

Node *find_saturation(Graph *graph, Node *node, IrType type) {
    Clamp clamp;
    if (!is_extreme_op(node->op) || (!find_clamp(node, type, false, &clamp) && !find_clamp(node, type, true, &clamp)))
        return NULL;
    unsigned size = natural_size(graph, clamp.subject);
    size = MAX(size, 2 * ir_type_size(type));
    while (!node_fits(clamp.subject, size, true))
        size *= 2;
    Node *result = node_resize(graph, ir_integer_type(size), clamp.subject, true);
    while (result->type > type) {
        IrType half = result->type - 1;
        IrNarrowing kind = half > type || clamp.is_signed ? IR_SIGNED_TO_SIGNED : IR_SIGNED_TO_UNSIGNED;
        if (!native_lane_cost(graph, IR_NARROW, half, result->type, kind))
            return NULL;
        result = make_node(graph, (Node){IR_NARROW, half, .aux = kind, .arg = {result}});
    }
    return result;
}

static Node *find_absolute_difference(Graph *graph, const Node *node) {
    const Node *difference = node->arg[0];
    if (difference->op != IR_SUB)
        return NULL;
    Node *a = difference->arg[0];
    Node *b = difference->arg[1];
    unsigned size = joint_size(graph, a, b, 1);
    if (size == node_size(node))
        return NULL;
    bool is_signed = !node_fits(a, size, false) || !node_fits(b, size, false);
    Node *greater = apply_narrow(graph, extreme_op(true, is_signed), ir_integer_type(size), a, b);
    Node *lesser = apply_narrow(graph, extreme_op(false, is_signed), ir_integer_type(size), a, b);
    return node_resize(graph, node->type, node_binary(graph, IR_SUB, greater, lesser), false);
}

static bool is_increment(const Node *node) {
    return node->op == IR_ADD && node_is_int(node->arg[1], 1);
}

static Node *find_average(Graph *graph, const Node *shift) {
    const Node *sum = shift->arg[0];
    if (!node_is_int(shift->arg[1], 1) || sum->op != IR_ADD)
        return NULL;
    Node *a = sum->arg[0];
    Node *b = sum->arg[1];
    if (is_increment(sum) && a->op == IR_ADD) {
        b = a->arg[1];
        a = a->arg[0];
    } else if (is_increment(a)) {
        a = a->arg[0];
    } else if (is_increment(b)) {
        b = b->arg[0];
    } else {
        return NULL;
    }
    unsigned size = joint_size(graph, a, b, 1);
    IrType type = ir_integer_type(size);
    if (type == shift->type || !node_fits(a, size, false) || !node_fits(b, size, false) ||
        !is_native(graph, IR_UAVG, type))
        return NULL;
    return node_resize(graph, shift->type, apply_narrow(graph, IR_UAVG, type, a, b), false);
}

// A logical shift of a signed product differs from the arithmetic one only in the bits that come in.
static Node *find_high_product(Graph *graph, const Node *shift) {
    const Node *product = shift->arg[0];
    if (product->op != IR_MUL || shift->arg[1]->op != IR_CONST)
        return NULL;
    unsigned size = joint_size(graph, product->arg[0], product->arg[1], 2);
    IrType type = ir_integer_type(size);
    int64_t count = shift->arg[1]->aux;
    int64_t excess = count - 8 * size;
    bool is_signed = !node_fits(product->arg[0], size, false) || !node_fits(product->arg[1], size, false);
    if (type == shift->type || excess < 0 || excess >= 8 * size ||
        !is_native(graph, is_signed ? IR_SMULH : IR_UMULH, type) ||
        (!is_signed && shift->op == IR_ASHR && product->range.least < 0))
        return NULL;
    Node *high = apply_narrow(graph, is_signed ? IR_SMULH : IR_UMULH, type, product->arg[0], product->arg[1]);
    high = node_binary_int(graph, is_signed ? IR_ASHR : IR_LSHR, high, excess);
    high = node_resize(graph, shift->type, high, is_signed);
    uint64_t kept = low_mask(ir_type_bits(shift->type) - (unsigned)count);
    return shift->op == IR_LSHR ? node_binary_int(graph, IR_AND, high, (int64_t)kept) : high;
}

// For a factor of 2^m + 2^n or 2^m - 2^n.
static Node *multiply_by_shifts(Graph *graph, Node *a, uint64_t factor) {
    uint64_t mask = low_mask(ir_type_bits(a->type));
    uint64_t lowest = factor & -factor;
    bool adds = is_power_of_two((factor - lowest) & mask);
    uint64_t other = (adds ? factor - lowest : factor + lowest) & mask;
    if (!is_power_of_two(other))
        return NULL;
    Node *high = node_binary_int(graph, IR_SHL, a, floor_log2(other));
    return node_binary(graph, adds ? IR_ADD : IR_SUB, high, node_binary_int(graph, IR_SHL, a, floor_log2(lowest)));
}

static Node *low_half(Graph *graph, Node *node) {
    if (natural_size(graph, node) == node_size(node))
        return node_binary_int(graph, IR_AND, node, UINT16_MAX);
    return node_resize(graph, node->type, node_resize(graph, IR_I16, node, false), false);
}

// Where one instruction multiplies pairs of shorts, it serves for integers that are no larger.
static Node *multiply_as_shorts(Graph *graph, Node *a, Node *b) {
    if (a->type != IR_I32 || !node_fits(a, 2, true) || !node_fits(b, 2, true) ||
        native_lane_cost(graph, IR_SDOT, IR_I32, IR_I16, 0) != 1)
        return NULL;
    if (natural_size(graph, a) < node_size(a))
        a = low_half(graph, a);
    if (natural_size(graph, b) < node_size(b) || a->range.least < 0)
        b = low_half(graph, b);
    return make_node(graph, (Node){NODE_SHORT_PRODUCT, IR_I32, .arg = {a, b}});
}

Node *find_cheaper_product(Graph *graph, Node *product, IrType type) {
    Node *a = product->arg[0];
    Node *b = product->arg[1];
    Node *result = type == product->type ? multiply_as_shorts(graph, a, b) : NULL;
    unsigned cost = native_lane_cost(graph, IR_MUL, type, type, 0);
    if (!result && b->op == IR_CONST && (!cost || cost >= DEAR_PRODUCT))
        result = multiply_by_shifts(graph, a, (uint64_t)b->aux);
    return result;
}

// Taking more than the narrow type holds gives 0 all the same.
static Node *narrow_saturating_difference(Graph *graph, const Node *node) {
    unsigned size = joint_size(graph, node->arg[0], node->arg[0], 1);
    Node *b = node->arg[1];
    if (size == node_size(node) || !node_fits(node->arg[0], size, false) ||
        (!b->is_uniform && !node_fits(b, size, false)))
        return NULL;
    b = node_binary_int(graph, IR_UMIN, b, (int64_t)low_mask(8 * size));
    return node_resize(graph, node->type, apply_narrow(graph, IR_USUB_SAT, ir_integer_type(size), node->arg[0], b),
                       false);
}

// Sums of neighbouring fields of one bit, then of two, and so on.
static Node *count_bits_by_sums(Graph *graph, Node *x) {
    enum { FIELD_THAT_HOLDS_ANY_COUNT = 8 };
    for (unsigned width = 1; width < ir_type_bits(x->type); width *= 2) {
        int64_t fields = (int64_t)(UINT64_MAX / (((uint64_t)1 << width) + 1));
        Node *upper = node_binary_int(graph, IR_LSHR, x, width);
        if (2 * width < FIELD_THAT_HOLDS_ANY_COUNT) {
            upper = node_binary_int(graph, IR_AND, upper, fields);
            x = width == 1 ? x : node_binary_int(graph, IR_AND, x, fields);
        }
        x = node_binary(graph, width == 1 ? IR_SUB : IR_ADD, x, upper);
        if (2 * width == FIELD_THAT_HOLDS_ANY_COUNT)
            x = node_binary_int(graph, IR_AND, x, fields);
    }
    return node_binary_int(graph, IR_AND, x, INT8_MAX);
}

Node *find_idiom(Graph *graph, Node *node) {
    switch (node->op) {
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return expand_lane_division(graph, node);
    case IR_USUB_SAT:
        return narrow_saturating_difference(graph, node);
    case IR_POPCOUNT:
        return is_native(graph, IR_POPCOUNT, node->type) ? NULL : count_bits_by_sums(graph, node->arg[0]);
    case IR_ABS:
        return node->arg[0]->range.least >= 0 ? node->arg[0] : find_absolute_difference(graph, node);
    case IR_LSHR:
    case IR_ASHR:
        return node->arg[0]->op == IR_MUL ? find_high_product(graph, node) : find_average(graph, node);
    default:
        return is_extreme_op(node->op) ? find_saturating_sum(graph, node) : NULL;
    }
}
