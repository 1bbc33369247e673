// Narrowing. C computes in `int` what a vector computes four times as fast in bytes:
//
//     (uint8_t)((a + b) >> 1)    =>    the sum and the shift in 16 bits, for bytes a and b
//
// A sum, product or bitwise operation needs only as many low bits of its operands as are wanted of it. Any operation
// needs no more than hold its operands' ranges. But changing width costs instructions too, so nothing is computed in
// narrower lanes than all of its operands come in.
#include "opt/vectorize/narrow.h"

// The `least_size` of what can be had at any width for nothing.
enum { ANY_SIZE = 16 };
// Bytes are multiplied as shorts unless the target does it in this many instructions.
enum { CHEAP_BYTE_PRODUCT = 2 };

static Node *with_idioms(Graph *graph, Node *node) {
    if (!node->idiom) {
        node->idiom = node;
        Node *better = node->is_uniform || !ir_is_integer(node->type) ? NULL : find_idiom(graph, node);
        node->idiom = better ? with_idioms(graph, better) : node;
    }
    return node->idiom;
}

static unsigned fitting_size(const Node *node) {
    unsigned size = 1;
    while (!node_fits(node, size, true) && !node_fits(node, size, false))
        size *= 2;
    return size;
}

static bool has_any_size(const Node *node) {
    return node->is_uniform || node->op == NODE_COUNTER || node->op == NODE_CONSTANTS;
}

// Whether the low bits of the result depend on the low bits of the operands alone.
static bool is_modular(const Node *node) {
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NEG:
    case IR_NOT:
    case IR_SHL:
    case IR_BLEND:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return true;
    default:
        return false;
    }
}

// The narrowest lanes that the shift's count does not exceed.
static unsigned size_for_count(const Node *shift) {
    unsigned size = 1;
    while (size < node_size(shift) && shift->arg[1]->range.unsigned_greatest >= 8 * size)
        size *= 2;
    return size;
}

static const Node *measured(Graph *graph, Node *node);

static unsigned least_size(Graph *graph, Node *node) {
    return measured(graph, node)->least_size;
}

unsigned natural_size(Graph *graph, Node *node) {
    return measured(graph, node)->natural_size;
}

static bool both_fit(const Node *a, const Node *b, unsigned size, bool is_signed) {
    return node_fits(a, size, is_signed) && node_fits(b, size, is_signed);
}

unsigned joint_size(Graph *graph, Node *a, Node *b, unsigned least) {
    unsigned given = least_size(graph, a);
    given = MIN(given, least_size(graph, b));
    unsigned size = given == ANY_SIZE ? least : MAX(least, given);
    while (size < node_size(a) && !both_fit(a, b, size, true) && !both_fit(a, b, size, false))
        size *= 2;
    return MIN(size, node_size(a));
}

// For an operation that needs the whole of its operands.
static unsigned whole_size(Graph *graph, Node *node) {
    Node *a = node->arg[0];
    if (is_extreme_op(node->op) || (node->op == IR_MASK && ir_is_integer(a->type)))
        return joint_size(graph, a, node->arg[1], 1);
    if (node->op != IR_LSHR && node->op != IR_ASHR && node->op != IR_ABS)
        return node_size(node);
    unsigned size = joint_size(graph, a, a, node->op == IR_ABS ? 1 : size_for_count(node));
    while (size < node_size(node) && !node_fits(a, size, node->op != IR_LSHR) &&
           !(node->op == IR_ASHR && node_fits(a, size, false)))
        size *= 2;
    return size;
}

static void measure_modular(Graph *graph, Node *node) {
    unsigned least = ANY_SIZE;
    unsigned natural = fitting_size(node);
    for (unsigned i = 0; i < COUNT_OF(node->arg) && node->arg[i]; i++) {
        const Node *operand = measured(graph, node->arg[i]);
        least = MIN(least, operand->least_size);
        natural = operand->is_uniform ? natural : MAX(natural, operand->natural_size);
    }
    node->least_size = (uint8_t)(least == ANY_SIZE ? least : MIN(least, node_size(node)));
    node->natural_size = (uint8_t)MIN(natural, node_size(node));
}

static const Node *measured(Graph *graph, Node *node) {
    node = with_idioms(graph, node);
    if (node->natural_size)
        return node;
    if (has_any_size(node)) {
        node->least_size = ANY_SIZE;
        node->natural_size = (uint8_t)fitting_size(node);
    } else if (is_modular(node)) {
        measure_modular(graph, node);
    } else {
        node->least_size = node->natural_size = (uint8_t)whole_size(graph, node);
    }
    return node;
}

static Node *lower_blend(Graph *graph, Node *mask, Node *if_set, Node *if_clear) {
    IrType type = if_set->type;
    Node *arms[] = {if_set, if_clear};
    for (unsigned i = 0; i < 2; i++) {
        const IrInstr *scalar = arms[i]->op == IR_SPLAT ? ir_instr(graph->function, (Value)arms[i]->aux) : NULL;
        bool is_zero = node_is_int(arms[i], 0) || (scalar && scalar->op == IR_CONST && !scalar->bits.low);
        if (!is_zero && !node_is_int(arms[i], -1))
            continue;
        Node *other = node_bitcast(graph, mask->type, arms[!i]);
        Node *keeps = is_zero == (i == 1) ? mask : node_unary(graph, IR_NOT, mask);
        Node *result = node_binary(graph, is_zero ? IR_AND : IR_OR, other, keeps);
        return node_bitcast(graph, type, result);
    }
    return make_node(graph, (Node){IR_BLEND, type, .arg = {mask, if_set, if_clear}});
}

// An inverted mask is free where it is blended, so a comparison takes whichever form the target has.
static Node *cheaper_mask(Graph *graph, IrCondition condition, Node *a, Node *b) {
    IrCondition inverse = ir_invert_condition(IR_CMP, condition);
    if (native_lane_cost(graph, IR_MASK, a->type, a->type, inverse) <
        native_lane_cost(graph, IR_MASK, a->type, a->type, condition))
        return node_unary(graph, IR_NOT, node_mask(graph, inverse, a, b));
    return node_mask(graph, condition, a, b);
}

static unsigned order_cost(const Graph *graph, const Node *node, IrType type, bool is_signed) {
    unsigned cost = node->op == IR_MASK
                        ? native_lane_cost(graph, IR_MASK, type, type, is_signed ? IR_GT : IR_UGT)
                        : native_lane_cost(graph, extreme_op(is_greatest_op(node->op), is_signed), type, type, 0);
    return cost ? cost : (unsigned)(UINT16_MAX - is_signed);
}

// Numbers that are not negative compare alike in both orders.
static Node *compare_in(Graph *graph, Node *node, IrType type) {
    Node *a = narrow_to(graph, node->arg[0], type);
    Node *b = narrow_to(graph, node->arg[1], type);
    bool is_signed = node->op == IR_MASK ? !(node->aux & IR_UNSIGNED) : is_signed_extreme(node->op);
    is_signed &= both_fit(node->arg[0], node->arg[1], ir_type_size(type), true);
    if (a->range.least >= 0 && b->range.least >= 0)
        is_signed = order_cost(graph, node, type, true) <= order_cost(graph, node, type, false);
    if (node->op != IR_MASK)
        return node_binary(graph, extreme_op(is_greatest_op(node->op), is_signed), a, b);
    IrCondition condition = node->aux & IR_ORDERED;
    return cheaper_mask(
        graph, is_signed || condition == IR_EQ || condition == IR_NE ? condition : condition | IR_UNSIGNED, a, b);
}

static Node *narrow_count(Graph *graph, Node *count, IrType type) {
    return count->is_uniform ? count : narrow_to(graph, count, type);
}

static Node *blend_in(Graph *graph, Node *node, IrType type) {
    Node *mask = narrow_to(graph, node->arg[0], ir_mask_type(type));
    Node *if_set = narrow_to(graph, node->arg[1], type);
    Node *if_clear = narrow_to(graph, node->arg[2], type);
    return mask->op == IR_NOT ? lower_blend(graph, mask->arg[0], if_clear, if_set)
                              : lower_blend(graph, mask, if_set, if_clear);
}

static Node *arithmetic_in(Graph *graph, Node *node, IrType type) {
    Node *a = narrow_to(graph, node->arg[0], type);
    if (!node->arg[1])
        return node_unary(graph, node->op, a);
    if (ir_is_shift(node->op)) {
        bool is_logical = node->op == IR_ASHR && node->arg[0]->range.least >= 0;
        return node_binary(graph, is_logical ? IR_LSHR : node->op, a, narrow_count(graph, node->arg[1], type));
    }
    Node *b = narrow_to(graph, node->arg[1], type);
    if (node->op == IR_ADD && a->op == IR_NEG)
        SWAP(Node *, a, b);
    if ((node->op == IR_ADD || node->op == IR_SUB) && b->op == IR_NEG)
        return node_binary(graph, node->op == IR_ADD ? IR_SUB : IR_ADD, a, b->arg[0]);
    return node_binary(graph, node->op, a, b);
}

// The operation as it is, on operands that are each narrowed within.
static Node *rebuild(Graph *graph, const Node *node) {
    Node model = {node->op, node->type, .flags = node->flags, .aux = node->aux};
    for (unsigned i = 0; i < COUNT_OF(node->arg) && node->arg[i]; i++)
        model.arg[i] = narrowed(graph, node->arg[i]);
    return make_node(graph, model);
}

// Few targets convert anything but signed 32-bit integers.
static Node *convert_to_float(Graph *graph, Node *node) {
    Node *a = node->arg[0];
    if (!node_fits(a, ir_type_size(IR_I32), true) || (node->op == IR_UITOF && a->range.least < 0))
        return rebuild(graph, node);
    return make_node(graph, (Node){IR_SITOF, node->type, .arg = {narrow_to(graph, a, IR_I32)}});
}

static Node *compute_in(Graph *graph, Node *node, IrType type) {
    switch (node->op) {
    case IR_BLEND:
        return blend_in(graph, node, type);
    case IR_SITOF:
    case IR_UITOF:
        return convert_to_float(graph, node);
    case IR_LSHR:
    case IR_ASHR:
    case IR_ABS:
        return arithmetic_in(graph, node, type);
    default:
        if (is_extreme_op(node->op) || (node->op == IR_MASK && ir_is_integer(node->arg[0]->type)))
            return compare_in(graph, node, type);
        if (is_modular(node))
            return arithmetic_in(graph, node, type);
        return node->arg[0] ? rebuild(graph, node) : node;
    }
}

// The size to compute in, if `wanted` low bytes are used.
static unsigned choose_size(Graph *graph, Node *node, unsigned wanted) {
    unsigned size = natural_size(graph, node);
    if (node->op == IR_LSHR || node->op == IR_ASHR) {
        unsigned given = least_size(graph, node->arg[0]);
        while (size / 2 >= given && node->arg[1]->range.unsigned_greatest < 64 &&
               8 * wanted + node->arg[1]->range.unsigned_greatest <= 8 * (size / 2))
            size /= 2;
    }
    if (!is_modular(node))
        return size;
    size = node->least_size == ANY_SIZE ? MIN(wanted, node_size(node)) : MAX(MIN(wanted, size), node->least_size);
    if (node->op == IR_SHL)
        size = MAX(size, size_for_count(node));
    if (node->op == IR_MUL && size == 1 && native_lane_cost(graph, IR_MUL, IR_I8, IR_I8, 0) - 1 >= CHEAP_BYTE_PRODUCT)
        size = 2;
    return size;
}

// The result is the node's low bits, so it lies in the node's range where that fits.
static Node *with_range_of(const Node *node, Node *result) {
    if (result->type <= node->type && result->op != IR_CONST) {
        unsigned bits = ir_type_bits(result->type);
        result->range = range_intersect(result->range, range_of_conversion(IR_TRUNC, node->range, bits), bits);
    }
    return result;
}

static Node *narrow_integer(Graph *graph, Node *node, IrType type) {
    if (node->is_uniform)
        return node_resize(graph, type, node, true);
    if (has_any_size(node) && type <= node->type)
        return node_leaf(graph, node->op, type, (uint32_t)node->aux);
    if (node->op == IR_TRUNC || node_is_extension(node)) {
        IrType common = MIN(MIN(type, node->type), node->arg[0]->type);
        Node *low = with_range_of(node, narrow_to(graph, node->arg[0], common));
        return node_resize(graph, type, low, node->op != IR_ZEXT);
    }
    unsigned size = choose_size(graph, node, ir_type_size(type));
    Node *saturated = size > ir_type_size(type) ? find_saturation(graph, node, type) : NULL;
    if (saturated)
        return narrow_to(graph, saturated, type);
    Node *cheaper = node->op == IR_MUL ? find_cheaper_product(graph, node, ir_integer_type(size)) : NULL;
    if (cheaper)
        return narrow_to(graph, with_range_of(node, cheaper), type);
    Node *result = compute_in(graph, node, ir_integer_type(size));
    // Of a right shift that is computed in fewer bits than it has, only the wanted ones are right.
    if (size >= natural_size(graph, node) || is_modular(node))
        result = with_range_of(node, result);
    return node_resize(graph, type, result, node_is_mask(node) || !node_fits(node, size, false));
}

Node *narrow_to(Graph *graph, Node *node, IrType type) {
    node = with_idioms(graph, node);
    Node **known = &node->narrowed[floor_log2(ir_type_size(type))];
    if (*known)
        return *known;
    if (ir_is_integer(type))
        return *known = with_range_of(node, narrow_integer(graph, node, type));
    return *known = node->is_uniform ? node : compute_in(graph, node, type);
}
