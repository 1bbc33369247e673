#include "opt/facts.h"

#include "ir/known_bits.h"

// How far a question looks into operands, and a fact is pushed down to them.
enum { DEEPEST_QUESTION = 4, DEEPEST_FACT = 3, WIDEST_PHI = 4, MOST_CASES_READ = 64 };
// An access this close to a pointer faults if that is null.
enum { NULL_PAGE_SIZE = 4096 };
enum { UNSIGNED_SHIFT = 3 };

static unsigned bits_of(const Facts *facts, Value value) {
    return ir_type_bits(ir_type_of(facts->function, value));
}

static Value actual(const Facts *facts, Value value) {
    value = ir_resolve(facts->function, value);
    return value < facts->value_count && facts->substitutes[value] ? facts->substitutes[value] : value;
}

static Value operand_of(const Facts *facts, Value value, unsigned index) {
    return actual(facts, ir_instr(facts->function, value)->operands[index]);
}

static Range find_range(Facts *facts, Value value, unsigned depth);

// A counter that never wraps stays on one side of where it starts. Its start is computed before the loop, so what is
// known of that still holds; nothing known of other operands does, as they may come from an earlier iteration.
static Range range_of_phi(Facts *facts, Value phi, unsigned depth) {
    const IrFunction *function = facts->function;
    const IrInstr *instr = ir_instr(function, phi);
    unsigned bits = ir_type_bits(instr->type);
    Range all = range_of_type(bits);
    Range range = {INT64_MAX, INT64_MIN, UINT64_MAX, 0};
    bool rises = false;
    bool falls = false;
    for (uint32_t i = 0; i < instr->count && instr->count <= WIDEST_PHI; i++) {
        Value operand = ir_resolve(function, instr->list[i]);
        const IrInstr *source = ir_instr(function, operand);
        int64_t step;
        if (source->op == IR_ADD && (source->flags & IR_NO_SIGNED_WRAP) && ir_arg(function, operand, 0) == phi &&
            ir_get_int(function, ir_arg(function, operand, 1), &step)) {
            rises |= step > 0;
            falls |= step < 0;
        } else if (!source->block ||
                   (source->block != instr->block && ir_dominates(facts->tree, source->block, instr->block))) {
            range = range_unite(range, find_range(facts, actual(facts, operand), depth));
        } else if (operand != phi) {
            return all;
        }
    }
    if (range_is_empty(range))
        return all;
    return rises || falls ? range_signed(falls ? all.least : range.least, rises ? all.greatest : range.greatest, bits)
                          : range;
}

static bool is_never_null(const IrFunction *function, const IrInstr *address) {
    if (address->op == IR_SLOT || address->op == IR_ALLOCA)
        return true;
    const IrSymbol *symbol = ir_symbol_of(function, address);
    return symbol->linkage != IR_WEAK && !symbol->alias && function->options.delete_null_pointer_checks;
}

static Range range_by_definition(Facts *facts, Value value, unsigned depth) {
    const IrFunction *function = facts->function;
    const IrInstr *instr = ir_instr(function, value);
    unsigned bits = ir_type_bits(instr->type);
    unsigned flags = instr->flags;
    switch (instr->op) {
    case IR_SLOT:
    case IR_ALLOCA:
    case IR_GLOBAL:
        return range_unsigned(is_never_null(function, instr), low_mask(bits), bits);
    case IR_PHI:
        return range_of_phi(facts, value, depth);
    case IR_SELECT:
        return range_unite(find_range(facts, operand_of(facts, value, 1), depth),
                           find_range(facts, operand_of(facts, value, 2), depth));
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_BITCAST:
        if (!ir_is_word(ir_type_of(function, instr->arg[0])))
            return range_of_type(bits);
        return range_of_conversion(instr->op, find_range(facts, operand_of(facts, value, 0), depth), bits);
    case IR_CLZ:
    case IR_CTZ:
    case IR_POPCOUNT:
        return range_unsigned(0, bits, bits);
    default:
        if (ir_gives_truth(instr->op))
            return range_unsigned(0, 1, bits);
        if (instr->op < IR_ADD || instr->op > IR_ASHR)
            return range_of_type(bits);
        return range_of_operation(instr->op, &flags, find_range(facts, operand_of(facts, value, 0), depth),
                                  find_range(facts, operand_of(facts, value, 1), depth), bits);
    }
}

static Range find_range(Facts *facts, Value value, unsigned depth) {
    const IrInstr *instr = ir_instr(facts->function, value);
    unsigned bits = ir_type_bits(instr->type);
    if (instr->op == IR_CONST)
        return range_of_constant((int64_t)instr->bits.low, bits);
    uint32_t index = value < facts->value_count ? facts->range_index[value] : 0;
    if (depth >= DEEPEST_QUESTION || instr->op == IR_LOAD || instr->op == IR_CALL || instr->op == IR_PARAM)
        return index ? facts->ranges.items[index] : range_of_type(bits);
    Range range = range_by_definition(facts, value, depth + 1);
    if (index)
        range = range_intersect(range, facts->ranges.items[index], bits);
    return range_is_empty(range) ? range_of_type(bits) : range;
}

Range facts_range(Facts *facts, Value value) {
    return find_range(facts, actual(facts, value), 0);
}

void facts_set_range(Facts *facts, Value value, Range range) {
    facts->range_index[value] = facts->ranges.count;
    VEC_PUSH(facts->arena, facts->ranges, range);
}

// x + c is in the range if x is in the range less c, where that is still an interval.
static Range range_before_adding(Range sum, int64_t added, unsigned bits) {
    Range range = range_of_type(bits);
    Interval candidates[] = {{sum.unsigned_least, sum.unsigned_greatest},
                             {(uint64_t)sum.least, (uint64_t)sum.greatest}};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        Interval slid = interval_slide(candidates[i], -(uint64_t)added, bits);
        if (slid.first <= slid.last)
            range = range_intersect(range, range_unsigned(slid.first, slid.last, bits), bits);
        if (sign_extend(slid.first, bits) <= sign_extend(slid.last, bits))
            range = range_intersect(
                range, range_signed(sign_extend(slid.first, bits), sign_extend(slid.last, bits), bits), bits);
    }
    return range;
}

static void learn_range(Facts *facts, Value value, Range range, unsigned depth) {
    const IrFunction *function = facts->function;
    const IrInstr *instr = ir_instr(function, value);
    if (!instr->block || value >= facts->value_count)
        return;
    unsigned bits = ir_type_bits(instr->type);
    uint32_t index = facts->range_index[value];
    range = range_intersect(range, index ? facts->ranges.items[index] : range_of_type(bits), bits);
    if (range_is_empty(range))
        return;
    VEC_PUSH(facts->arena, facts->undo, (FactUndo){value, index, false});
    facts_set_range(facts, value, range);
    int64_t added;
    if (depth == DEEPEST_FACT)
        return;
    if (instr->op == IR_ADD && ir_get_int(function, operand_of(facts, value, 1), &added)) {
        learn_range(facts, operand_of(facts, value, 0), range_before_adding(range, added, bits), depth + 1);
    } else if (instr->op == IR_ZEXT || instr->op == IR_SEXT) {
        Value narrow = operand_of(facts, value, 0);
        range =
            range_intersect(range, range_of_conversion(instr->op, range_of_type(bits_of(facts, narrow)), bits), bits);
        if (!range_is_empty(range))
            learn_range(facts, narrow, range_of_conversion(IR_TRUNC, range, bits_of(facts, narrow)), depth + 1);
    }
}

// The outcomes of a comparison, placed as `excluded` holds them. Equality is the same with and without a sign.
static uint32_t outcome_bits(IrCondition outcomes, bool is_unsigned) {
    uint32_t both = outcomes << UNSIGNED_SHIFT | outcomes;
    if (outcomes == IR_NE)
        return both;
    return (is_unsigned ? outcomes << UNSIGNED_SHIFT : outcomes) |
           (outcomes & IR_EQ ? (IR_EQ << UNSIGNED_SHIFT | IR_EQ) : 0);
}

static uint64_t relation_key(Value a, Value b, IrCondition *condition) {
    if (a > b)
        *condition = ir_swap_condition(*condition);
    return pair_key(MAX(a, b), MIN(a, b));
}

static void learn_comparison(Facts *facts, Value a, IrCondition condition, Value b) {
    unsigned bits = bits_of(facts, a);
    Range left = find_range(facts, a, DEEPEST_QUESTION - 1);
    Range right = find_range(facts, b, DEEPEST_QUESTION - 1);
    learn_range(facts, a, range_restrict(left, condition, right, bits), 0);
    if (ir_op(facts->function, b) != IR_CONST)
        learn_range(facts, b, range_restrict(right, ir_swap_condition(condition), left, bits), 0);
    else if (condition != IR_NE || right.least == 0)
        return;
    uint64_t key = relation_key(a, b, &condition);
    uint64_t *excluded = &map_slot(facts->arena, &facts->excluded, key)->number;
    VEC_PUSH(facts->arena, facts->undo, (FactUndo){key, (uint32_t)*excluded, false});
    *excluded |= outcome_bits(~condition & IR_ORDERED, condition & IR_UNSIGNED);
}

static void learn_truth(Facts *facts, Value truth, bool holds, unsigned depth) {
    const IrInstr *instr = ir_instr(facts->function, truth);
    if (instr->op == IR_CMP && ir_is_word(ir_type_of(facts->function, instr->arg[0]))) {
        IrCondition condition = holds ? instr->aux : ir_invert_condition(IR_CMP, instr->aux);
        learn_comparison(facts, operand_of(facts, truth, 0), condition, operand_of(facts, truth, 1));
        return;
    }
    learn_range(facts, truth, range_of_constant(holds, ir_type_bits(IR_TRUTH)), 0);
    if (instr->op == (holds ? IR_AND : IR_OR) && depth < DEEPEST_FACT && ir_is_test(facts->function, truth)) {
        learn_truth(facts, operand_of(facts, truth, 0), holds, depth + 1);
        learn_truth(facts, operand_of(facts, truth, 1), holds, depth + 1);
    }
}

static void learn_case(Facts *facts, const IrInstr *terminator, uint32_t successor) {
    const IrCaseVec *cases = &facts->function->switches.items[terminator->aux];
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    if (successor == 0 || cases->count > MOST_CASES_READ)
        return;
    VEC_EACH (const IrCase, each, *cases) {
        least = each->successor == successor ? MIN(least, each->low) : least;
        greatest = each->successor == successor ? each->high : greatest;
    }
    Value tested = actual(facts, terminator->arg[0]);
    if (least <= greatest)
        learn_range(facts, tested, range_signed(least, greatest, bits_of(facts, tested)), 0);
}

void facts_take_edge(Facts *facts, Block block, uint32_t successor) {
    const IrInstr *terminator = ir_terminator(facts->function, block);
    if (terminator->op == IR_BRANCH)
        learn_truth(facts, actual(facts, terminator->arg[0]), successor == 0, 0);
    else if (terminator->op == IR_SWITCH)
        learn_case(facts, terminator, successor);
}

void facts_follow_edge(Facts *facts, IrEdge edge) {
    IR_EACH_PHI (phi, facts->function, edge.block) {
        VEC_PUSH(facts->arena, facts->undo, (FactUndo){phi, NO_VALUE, true});
        facts->substitutes[phi] = actual(facts, ir_instr(facts->function, phi)->list[edge.index]);
    }
}

void facts_pass_instr(Facts *facts, const IrInstr *instr) {
    if ((instr->op != IR_LOAD && instr->op != IR_STORE) || (instr->flags & IR_VOLATILE) ||
        (uint32_t)instr->offset >= NULL_PAGE_SIZE || !facts->function->options.delete_null_pointer_checks)
        return;
    Value pointer = actual(facts, instr->arg[0]);
    if (pointer >= facts->value_count || ir_op(facts->function, pointer) == IR_PTRADD)
        return;
    uint32_t index = facts->range_index[pointer];
    unsigned bits = bits_of(facts, pointer);
    if (!index || facts->ranges.items[index].unsigned_least == 0)
        learn_range(facts, pointer, range_unsigned(1, low_mask(bits), bits), 0);
}

void facts_retract(Facts *facts, uint32_t mark) {
    while (facts->undo.count > mark) {
        FactUndo undo = VEC_POP(facts->undo);
        if (undo.is_substitute) {
            facts->substitutes[undo.key] = NO_VALUE;
        } else if (undo.key > UINT32_MAX) {
            map_slot(facts->arena, &facts->excluded, undo.key)->number = undo.old;
        } else {
            facts->ranges.count -= facts->range_index[undo.key] == facts->ranges.count - 1;
            facts->range_index[undo.key] = undo.old;
        }
    }
}

static Verdict decide_comparison(Facts *facts, Value a, IrCondition condition, Value b) {
    bool is_unsigned = condition & IR_UNSIGNED;
    IrCondition possible =
        a == b ? IR_EQ : range_outcomes(find_range(facts, a, 0), find_range(facts, b, 0), is_unsigned);
    if (a > b)
        possible = ir_swap_condition(possible);
    uint64_t excluded = map_get(&facts->excluded, relation_key(a, b, &condition)).number;
    possible &= ~(is_unsigned ? excluded >> UNSIGNED_SHIFT : excluded) & IR_ORDERED;
    return !(possible & condition) ? IS_FALSE : !(possible & ~condition) ? IS_TRUE : IS_UNKNOWN;
}

static Verdict decide(Facts *facts, Value truth, unsigned depth) {
    const IrInstr *instr = ir_instr(facts->function, truth);
    if (instr->op == IR_CMP && ir_is_word(ir_type_of(facts->function, instr->arg[0]))) {
        Value a = operand_of(facts, truth, 0);
        Value b = operand_of(facts, truth, 1);
        // A phi may have turned this into a test of a test.
        if ((instr->aux != IR_NE && instr->aux != IR_EQ) || ir_op(facts->function, a) != IR_CMP ||
            !ir_is_int(facts->function, b, 0))
            return decide_comparison(facts, a, instr->aux, b);
        Verdict inner = depth < DEEPEST_FACT ? decide(facts, a, depth + 1) : IS_UNKNOWN;
        return inner == IS_UNKNOWN || instr->aux == IR_NE ? inner : !inner;
    }
    if ((instr->op == IR_AND || instr->op == IR_OR) && depth < DEEPEST_FACT && ir_is_test(facts->function, truth)) {
        Verdict decisive = instr->op == IR_OR ? IS_TRUE : IS_FALSE;
        Verdict left = decide(facts, operand_of(facts, truth, 0), depth + 1);
        Verdict right = decide(facts, operand_of(facts, truth, 1), depth + 1);
        if (left == decisive || right == decisive || (left == right && left != IS_UNKNOWN))
            return left == decisive ? left : right;
    }
    Range range = find_range(facts, truth, 0);
    return range.least != range.greatest ? IS_UNKNOWN : range.least ? IS_TRUE : IS_FALSE;
}

Verdict facts_decide(Facts *facts, Value truth) {
    return decide(facts, actual(facts, truth), 0);
}

bool facts_decide_successor(Facts *facts, Block block, uint32_t *successor) {
    const IrInstr *terminator = ir_terminator(facts->function, block);
    if (terminator->op == IR_BRANCH) {
        Verdict verdict = facts_decide(facts, terminator->arg[0]);
        *successor = verdict == IS_FALSE;
        return verdict != IS_UNKNOWN;
    }
    if (terminator->op != IR_SWITCH)
        return false;
    Range range = facts_range(facts, terminator->arg[0]);
    const IrCaseVec *cases = &facts->function->switches.items[terminator->aux];
    *successor = ir_find_case(cases->items, cases->count, range.least, 0);
    return range.least == range.greatest;
}

// The one edge by which the block is entered from outside its own subtree, if there is one.
static const IrEdge *sole_entrance(const Facts *facts, Block block) {
    const IrEdge *entrance = NULL;
    VEC_EACH (const IrEdge, edge, ir_block(facts->function, block)->predecessors) {
        if (ir_dominates(facts->tree, block, edge->block))
            continue;
        if (entrance)
            return NULL;
        entrance = edge;
    }
    return entrance;
}

void walk_with_facts(Optimizer *optimizer, VisitWithFacts *visit, void *client) {
    IrFunction *function = optimizer->function;
    Arena *scratch = optimizer->scratch;
    const IrDominators *tree = opt_dominators(optimizer);
    Facts facts = {function, scratch, tree, .value_count = function->instr_count};
    facts.range_index = NEW_ARRAY(scratch, uint32_t, function->instr_count);
    facts.substitutes = NEW_ARRAY(scratch, Value, function->instr_count);
    VEC_PUSH(scratch, facts.ranges, (Range){0});
    uint32_t *marks = NEW_ARRAY(scratch, uint32_t, tree->order.count + 1); // By depth: after the parent's visit.
    for (uint32_t i = 0; i < tree->order.count; i++) {
        Block block = tree->preorder[i];
        uint32_t depth = tree->nodes[block].depth;
        facts_retract(&facts, marks[depth]);
        const IrEdge *entrance = sole_entrance(&facts, block);
        if (entrance)
            facts_take_edge(&facts, entrance->block, entrance->index);
        visit(client, &facts, block);
        marks[depth + 1] = facts_mark(&facts);
    }
}
