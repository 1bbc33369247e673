// Blends, and the operations that C can only spell as a choice:
//
//     a < b ? a : b            =>    min(a, b)             a < 0 ? -a : a           =>    abs(a)
//     a > b ? a - b : 0        =>    usub_sat(a, b)        a > b ? a - b : b - a    =>    max(a, b) - min(a, b)
//     a + b < a ? -1 : a + b   =>    uadd_sat(a, b)        c ? a + b : a            =>    a + (c ? b : 0)
//
// The arms may be wider or narrower than what is compared, so long as both are converted in the same way.
#include "opt/vectorize/graph.h"

// a > b ? high : low, where it does not matter which is taken if a == b, unless `is_strict`.
typedef struct {
    Graph *graph;
    Node *a, *b, *high, *low;
    bool is_signed, is_strict;
    bool extends_sign; // How the arms were converted.
} Choice;

static Node *as_arm(const Choice *choice, Node *node) {
    return node_resize(choice->graph, choice->high->type, node, choice->extends_sign);
}

static bool is_difference(const Node *node, const Node *a, const Node *b) {
    if (node_is_int(a, 0))
        return (node->op == IR_NEG && node->arg[0] == b) ||
               (node->op == IR_SUB && b->op == IR_SUB && node->arg[0] == b->arg[1] && node->arg[1] == b->arg[0]);
    if (b->op != IR_CONST)
        return node->op == IR_SUB && node->arg[0] == a && node->arg[1] == b;
    int64_t negated = sign_extend(-(uint64_t)b->aux, ir_type_bits(b->type));
    return negated ? node->op == IR_ADD && node->arg[0] == a && node_is_int(node->arg[1], negated) : node == a;
}

// What the arm stands for if it is `compared`, or that already clamped on the far side of the constant `limit`.
static Node *clamped_subject(const Choice *choice, Node *arm, Node *compared, const Node *limit, bool limit_is_above) {
    if (arm == as_arm(choice, compared))
        return compared;
    Node *inner = arm->op == IR_TRUNC || node_is_extension(arm) ? arm->arg[0] : arm;
    if (inner->op != extreme_op(limit_is_above, choice->is_signed) || inner->arg[0] != compared ||
        limit->op != IR_CONST || arm != as_arm(choice, inner))
        return NULL;
    IrCondition outcomes = range_outcomes(inner->arg[1]->range, limit->range, !choice->is_signed);
    return outcomes & (limit_is_above ? IR_GT : IR_LT) ? NULL : inner;
}

static Node *match_extreme(const Choice *choice) {
    for (unsigned is_greatest = 0; is_greatest < 2; is_greatest++) {
        Node *for_a = is_greatest ? choice->high : choice->low;
        Node *for_b = is_greatest ? choice->low : choice->high;
        Node *a = clamped_subject(choice, for_a, choice->a, choice->b, !is_greatest);
        if (a && for_b == as_arm(choice, choice->b))
            return as_arm(choice, node_binary(choice->graph, extreme_op(is_greatest, choice->is_signed), a, choice->b));
    }
    return NULL;
}

// The arms' differences are those of the compared numbers only if converting keeps their values, or truncates.
static Node *match_difference(const Choice *choice) {
    Graph *graph = choice->graph;
    IrType type = choice->high->type;
    Node *a = as_arm(choice, choice->a);
    Node *b = as_arm(choice, choice->b);
    if ((type > choice->a->type && choice->extends_sign != choice->is_signed) || !is_difference(choice->high, a, b))
        return NULL;
    Node *result;
    if (node_is_int(choice->low, 0) && !choice->is_signed) {
        result = node_binary(graph, IR_USUB_SAT, choice->a, choice->b);
    } else if (!is_difference(choice->low, b, a)) {
        return NULL;
    } else if (node_is_int(choice->b, 0) && choice->is_signed) {
        result = node_unary(graph, IR_ABS, choice->a);
    } else {
        Node *greater = node_binary(graph, extreme_op(true, choice->is_signed), choice->a, choice->b);
        Node *lesser = node_binary(graph, extreme_op(false, choice->is_signed), choice->a, choice->b);
        result = node_binary(graph, IR_SUB, greater, lesser);
    }
    return node_resize(graph, type, result, false);
}

static Node *match_carry(const Choice *choice) {
    const Node *sum = choice->b;
    if (choice->is_signed || !choice->is_strict || sum->op != IR_ADD ||
        (sum->arg[0] != choice->a && sum->arg[1] != choice->a) || choice->low != as_arm(choice, choice->b) ||
        choice->high != as_arm(choice, node_int(choice->graph, sum->type, -1)))
        return NULL;
    return as_arm(choice, node_binary(choice->graph, IR_UADD_SAT, sum->arg[0], sum->arg[1]));
}

static Node *match_choice(Choice choice) {
    Node *result = NULL;
    for (unsigned i = 0; i < (choice.high->type > choice.a->type ? 2 : 1) && !result; i++) {
        choice.extends_sign = i;
        result = match_extreme(&choice);
        result = result ? result : match_difference(&choice);
        result = result ? result : match_carry(&choice);
    }
    return result;
}

// Tries the comparison either way round, and a constant on either side of the boundary.
static Node *match_comparison(Graph *graph, const Node *mask, Node *if_set, Node *if_clear) {
    IrCondition direction = mask->aux & IR_NE;
    if (direction != IR_LT && direction != IR_GT)
        return NULL;
    bool is_signed = !(mask->aux & IR_UNSIGNED);
    bool equal_is_low = (direction == IR_GT) == !(mask->aux & IR_EQ);
    Node *high = direction == IR_GT ? if_set : if_clear;
    Node *low = direction == IR_GT ? if_clear : if_set;
    Node *a = mask->arg[0];
    Node *b = mask->arg[1];
    Node *result = match_choice((Choice){graph, a, b, high, low, is_signed, .is_strict = equal_is_low});
    if (result)
        return result;
    if (b->op != IR_CONST)
        return match_choice((Choice){graph, b, a, low, high, is_signed, .is_strict = !equal_is_low});
    Node *beside = node_int(graph, b->type, (int64_t)((uint64_t)b->aux + (equal_is_low ? 1 : UINT64_MAX)));
    if (range_outcomes(beside->range, b->range, !is_signed) != (equal_is_low ? IR_GT : IR_LT))
        return NULL;
    return match_choice((Choice){graph, a, beside, high, low, is_signed, .is_strict = !equal_is_low});
}

// c ? a op b : a    =>    a op (c ? b : 0)
static Node *blend_operand(Graph *graph, Node *mask, Node *changed, Node *same, bool changes_if_set) {
    unsigned op = changed->op;
    if (op != IR_ADD && op != IR_SUB && op != IR_OR && op != IR_XOR)
        return NULL;
    unsigned side = changed->arg[0] == same;
    if (changed->arg[!side] != same || (op == IR_SUB && !side))
        return NULL;
    Node *zero = node_int(graph, same->type, 0);
    Node *other = changed->arg[side];
    return node_binary(graph, op, same,
                       node_blend(graph, mask, changes_if_set ? other : zero, changes_if_set ? zero : other));
}

static Node *blend_integers(Graph *graph, Node *mask, Node *if_set, Node *if_clear) {
    if (node_is_int(if_set, -1) && node_is_int(if_clear, 0))
        return node_resize(graph, if_set->type, mask, true);
    if (node_is_int(if_set, 0) && node_is_int(if_clear, -1))
        return node_resize(graph, if_set->type, node_unary(graph, IR_NOT, mask), true);
    Node *result = NULL;
    if (mask->op == IR_MASK && ir_is_integer(mask->arg[0]->type))
        result = match_comparison(graph, mask, if_set, if_clear);
    result = result ? result : blend_operand(graph, mask, if_set, if_clear, true);
    result = result ? result : blend_operand(graph, mask, if_clear, if_set, false);
    if (result)
        return result;
    Node *first = mask_of_truth(graph, if_set);
    Node *second = mask_of_truth(graph, if_clear);
    return first && second ? node_unary(graph, IR_NEG, node_blend(graph, mask, first, second)) : NULL;
}

Node *node_blend(Graph *graph, Node *mask, Node *if_set, Node *if_clear) {
    while (mask->op == IR_SEXT || (mask->op == IR_TRUNC && node_is_mask(mask->arg[0])))
        mask = mask->arg[0];
    if (mask->op == IR_NOT)
        return node_blend(graph, mask->arg[0], if_clear, if_set);
    if (mask->op == IR_CONST || if_set == if_clear)
        return node_is_int(mask, 0) ? if_clear : if_set;
    Node *simpler = ir_is_integer(if_set->type) ? blend_integers(graph, mask, if_set, if_clear) : NULL;
    return simpler ? simpler : make_node(graph, (Node){IR_BLEND, if_set->type, .arg = {mask, if_set, if_clear}});
}
