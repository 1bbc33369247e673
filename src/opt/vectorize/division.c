// Division by a constant, in the narrowest lanes that hold the dividend. opt/divide.c explains the method.
#include "opt/divide.h"
#include "opt/vectorize/narrow.h"

static Node *unsigned_quotient(Graph *graph, Node *x, uint64_t divisor) {
    unsigned bits = ir_type_bits(x->type);
    if (is_power_of_two(divisor))
        return node_binary_int(graph, IR_LSHR, x, floor_log2(divisor));
    Reciprocal reciprocal = find_reciprocal(divisor, bits, floor_log2(x->range.unsigned_greatest | 1) + 1);
    Node *high = node_binary_int(graph, IR_UMULH, x, (int64_t)reciprocal.multiplier.low);
    if (wide_fits(reciprocal.multiplier, bits, false))
        return node_binary_int(graph, IR_LSHR, high, reciprocal.shift);
    Node *half = node_binary_int(graph, IR_LSHR, node_binary(graph, IR_SUB, x, high), 1);
    return node_binary_int(graph, IR_LSHR, node_binary(graph, IR_ADD, half, high), reciprocal.shift - 1);
}

static bool has_cheap_signed_product(const Graph *graph, IrType type) {
    // The steps to the magnitude and back, less those that the signed way takes.
    enum { COST_OF_SIGNS = 3 };
    unsigned cost = native_lane_cost(graph, IR_SMULH, type, type, 0);
    return cost && cost <= native_lane_cost(graph, IR_UMULH, type, type, 0) + COST_OF_SIGNS;
}

static Node *signed_quotient(Graph *graph, Node *x, uint64_t magnitude) {
    unsigned bits = ir_type_bits(x->type);
    Node *sign = node_binary_int(graph, IR_ASHR, x, bits - 1);
    if (is_power_of_two(magnitude)) {
        unsigned shift = floor_log2(magnitude);
        Node *bias = node_binary_int(graph, IR_LSHR, shift == 1 ? x : sign, bits - shift);
        return node_binary_int(graph, IR_ASHR, node_binary(graph, IR_ADD, x, bias), shift);
    }
    if (!has_cheap_signed_product(graph, x->type)) {
        Node *quotient = unsigned_quotient(graph, node_unary(graph, IR_ABS, x), magnitude);
        return node_binary(graph, IR_SUB, node_binary(graph, IR_XOR, quotient, sign), sign);
    }
    Reciprocal reciprocal = find_reciprocal(magnitude, bits, bits - 1);
    Node *high = node_binary_int(graph, IR_SMULH, x, (int64_t)reciprocal.multiplier.low);
    if (reciprocal.multiplier.low >> (bits - 1))
        high = node_binary(graph, IR_ADD, high, x);
    return node_binary(graph, IR_SUB, node_binary_int(graph, IR_ASHR, high, reciprocal.shift), sign);
}

Node *expand_lane_division(Graph *graph, Node *node) {
    Node *dividend = node->arg[0];
    const Node *divisor = node->arg[1];
    bool is_signed = node->op == IR_SDIV || node->op == IR_SREM;
    bool is_negative = is_signed && divisor->aux < 0;
    uint64_t magnitude = is_negative ? -(uint64_t)divisor->aux : divisor->range.unsigned_least;
    is_signed &= dividend->range.least < 0;
    unsigned size = joint_size(graph, dividend, dividend, MIN(2, node_size(node)));
    while (size < node_size(node) && (!node_fits(dividend, size, is_signed) || magnitude >> (8 * size - 1)))
        size *= 2;
    if (divisor->op != IR_CONST || magnitude < 2 || magnitude >> (8 * size - 1))
        return NULL;
    Node *x = node_resize(graph, ir_integer_type(size), dividend, false);
    Node *result = is_signed ? signed_quotient(graph, x, magnitude) : unsigned_quotient(graph, x, magnitude);
    bool is_remainder = node->op == IR_SREM || node->op == IR_UREM;
    if (is_remainder)
        result = node_binary(graph, IR_SUB, x, node_binary_int(graph, IR_MUL, result, (int64_t)magnitude));
    result = node_resize(graph, node->type, result, is_signed);
    return is_negative && !is_remainder ? node_unary(graph, IR_NEG, result) : result;
}
