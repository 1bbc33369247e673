#include "opt/loop_entry.h"

#include "ir/evaluate.h"
#include "ir/interval.h"
#include "ir/known_bits.h"

// A loop's guard is close by; one of an outer loop may be a little further.
enum { DOMINATORS_SEARCHED = 8 };

// a condition b. A constant `b` is in `number`, and `b` is then NO_VALUE.
typedef struct {
    IrCondition condition;
    Value a, b;
    int64_t number;
} Relation;

// Says the same of the values before they were extended, where it can.
static void strip_extension(const IrFunction *function, Relation *relation) {
    IrOp op = ir_op(function, relation->a);
    if (op != IR_SEXT && op != IR_ZEXT)
        return;
    Value narrow = ir_arg(function, relation->a, 0);
    unsigned bits = ir_type_bits(ir_type_of(function, narrow));
    if (relation->b) {
        if (ir_op(function, relation->b) != op ||
            ir_type_of(function, ir_arg(function, relation->b, 0)) != ir_type_of(function, narrow))
            return;
        relation->b = ir_arg(function, relation->b, 0);
    } else if (op == IR_SEXT ? !fits_signed(relation->number, bits) : (uint64_t)relation->number > low_mask(bits)) {
        return;
    }
    relation->a = narrow;
    relation->number = sign_extend((uint64_t)relation->number, bits);
    if (op == IR_ZEXT && relation->condition != IR_EQ && relation->condition != IR_NE)
        relation->condition |= IR_UNSIGNED;
}

static Relation relation_of(const IrFunction *function, IrCondition condition, Value a, Value b) {
    Relation relation = {condition, a, b, 0};
    if (ir_op(function, a) == IR_CONST || (ir_op(function, b) != IR_CONST && b < a))
        relation = (Relation){ir_swap_condition(condition), b, a, 0};
    if (ir_get_int(function, relation.b, &relation.number))
        relation.b = NO_VALUE;
    strip_extension(function, &relation);
    if (relation.b && relation.b < relation.a)
        return (Relation){ir_swap_condition(relation.condition), relation.b, relation.a, 0};
    return relation;
}

static bool implies(const IrFunction *function, Relation known, Relation wanted) {
    if (known.a != wanted.a || known.b != wanted.b)
        return false;
    if (known.b) {
        bool in_one_order = !((known.condition ^ wanted.condition) & IR_UNSIGNED) || wanted.condition == IR_NE;
        return in_one_order && !(known.condition & ~wanted.condition & IR_ORDERED);
    }
    unsigned bits = ir_type_bits(ir_type_of(function, known.a));
    Interval inner;
    Interval outer;
    if (!interval_of_condition(known.condition, known.number, bits, &inner) ||
        !interval_of_condition(wanted.condition, wanted.number, bits, &outer))
        return false;
    inner = interval_slide(inner, -outer.first, bits);
    return inner.first <= inner.last && inner.last <= interval_span(outer, bits);
}

// By a branch that is the only way into the block.
static bool is_shown_on_entering(const IrFunction *function, Block block, Relation wanted) {
    const IrEdgeVec *edges = &ir_block(function, block)->predecessors;
    if (edges->count != 1 || ir_terminator(function, edges->items[0].block)->op != IR_BRANCH)
        return false;
    Value test = ir_arg(function, ir_block(function, edges->items[0].block)->last, 0);
    if (ir_op(function, test) != IR_CMP || !ir_is_word(ir_type_of(function, ir_arg(function, test, 0))))
        return false;
    IrCondition condition = ir_instr(function, test)->aux;
    condition = edges->items[0].index ? ir_invert_condition(IR_CMP, condition) : condition;
    return implies(function, relation_of(function, condition, ir_arg(function, test, 0), ir_arg(function, test, 1)),
                   wanted);
}

bool holds_on_entry(const Loop *loop, IrCondition condition, Value a, Value b) {
    const IrFunction *function = loop->function;
    Relation wanted = relation_of(function, condition, a, b);
    int64_t number;
    if (!wanted.b && ir_get_int(function, wanted.a, &number))
        return ir_condition_holds(wanted.condition, number, wanted.number);
    Interval unused;
    if (!wanted.b &&
        !interval_of_condition(wanted.condition, wanted.number, ir_type_bits(ir_type_of(function, wanted.a)), &unused))
        return wanted.condition & IR_EQ;
    // The preheader may be newer than the dominator tree.
    if (loop->preheader && is_shown_on_entering(function, loop->preheader, wanted))
        return true;
    Block block = loop->tree->nodes[loop->header].parent;
    for (unsigned i = 0; i < DOMINATORS_SEARCHED && block; i++, block = loop->tree->nodes[block].parent)
        if (block != loop->preheader && is_shown_on_entering(function, block, wanted))
            return true;
    return false;
}

// Flipping the sign bit puts signed numbers in unsigned order.
bool has_headroom(const IrFunction *function, Value value, uint64_t amount, bool is_signed, bool is_upward) {
    uint64_t mask = low_mask(ir_type_bits(ir_type_of(function, value)));
    uint64_t sign = is_signed ? mask ^ (mask >> 1) : 0;
    KnownBits known = ir_known_bits(function, value);
    uint64_t zeros = (known.zeros & ~sign) | (known.ones & sign);
    uint64_t ones = (known.ones & ~sign) | (known.zeros & sign);
    return (is_upward ? zeros : ones) >= amount;
}
