// A sum of narrow values need not widen each of them: one instruction adds up neighbouring lanes.
//
//     int sum += a[i] * b[i], of shorts    =>    sum += sdot(a, b)
//     int sum += abs(a[i] - b[i])          =>    sum += usad(a, b)
//     size_t count += bytes[i] == c        =>    count += usad(0 - (bytes == c), 0)
#include "opt/vectorize/reductions.h"

#include "opt/vectorize/narrow.h"

// Nodes that are looked at between a variable and its next value, and in taking a sum apart.
enum { MOST_VISITS = 200, DEEPEST_SPLIT = 8 };
// An instruction that adds up lanes is used if it costs at most this.
enum { DEAREST_GATHER = 3 };

typedef struct {
    Graph *graph;
    Node *variable;
    Reduction *reduction;
    unsigned visits;
} Finder;

static Value identity_value(IrFunction *function, IrOp op, IrType type) {
    unsigned bits = ir_type_bits(type);
    uint64_t sign = (uint64_t)1 << (bits - 1);
    if (ir_is_float(type)) {
        unsigned fraction_bits = type == IR_F32 ? 23 : 52;
        uint64_t infinity = (sign - 1) & ~low_mask(fraction_bits);
        uint64_t one = infinity & ~(sign >> 1);
        uint64_t zero = function->options.signed_zeros ? sign : 0;
        uint64_t greatest = infinity - 1;
        uint64_t result = op == IR_FADD   ? zero
                          : op == IR_FMUL ? one
                          : op == IR_SMIN ? greatest
                          : op == IR_SMAX ? greatest | sign
                                          : 0;
        return ir_const(function, type, wide_from_unsigned(result));
    }
    uint64_t number = op == IR_AND || op == IR_UMIN ? UINT64_MAX
                      : op == IR_SMIN               ? sign - 1
                      : op == IR_SMAX               ? sign
                                                    : op == IR_MUL;
    return ir_int(function, type, (int64_t)number);
}

Node *identity_node(Graph *graph, IrOp op, IrType type) {
    return node_of_scalar(graph, identity_value(graph->function, op, type));
}

// IR_SMIN or IR_SMAX for a blend that picks the lesser or the greater of two floats; else IR_NOP.
static IrOp float_extreme(const Node *node) {
    const Node *mask = node->arg[0];
    if (node->op != IR_BLEND || !ir_is_float(node->type) || mask->op != IR_MASK)
        return IR_NOP;
    IrCondition direction = mask->aux & IR_NE;
    bool is_swapped = mask->arg[0] != node->arg[1];
    if ((direction != IR_LT && direction != IR_GT) || mask->arg[is_swapped] != node->arg[1] ||
        mask->arg[!is_swapped] != node->arg[2])
        return IR_NOP;
    return extreme_op((direction == IR_GT) != is_swapped, true);
}

// The reduction that the node may be a step of, or IR_NOP.
static IrOp joining_op(const Node *node) {
    if (node->op == IR_SUB || node->op == IR_FSUB)
        return node->op == IR_SUB ? IR_ADD : IR_FADD;
    bool joins = node->op < IR_OP_COUNT && (ir_op_is(node->op, OP_ASSOCIATES) || is_extreme_op(node->op) ||
                                            node->op == IR_FADD || node->op == IR_FMUL);
    return joins ? node->op : float_extreme(node);
}

static bool depends(const Finder *finder, const Node *node) {
    return node->carried & finder->variable->carried;
}

static Node *join_nodes(Graph *graph, IrOp op, Node *a, Node *b) {
    if (a == identity_node(graph, op, a->type))
        return b;
    if (ir_is_float(a->type) && is_extreme_op(op))
        return node_blend(graph, node_mask(graph, op == IR_SMIN ? IR_LT : IR_GT, a, b), a, b);
    return node_binary(graph, op, a, b);
}

static Node *term_in(Finder *finder, Node *node);

static Node *term_in_step(Finder *finder, Node *node) {
    Node *const *operands = node->arg + (node->op == IR_BLEND);
    bool subtracts = node->op == IR_SUB || node->op == IR_FSUB;
    unsigned side = !depends(finder, operands[0]);
    Node *other = operands[!side];
    Node *rest = depends(finder, other) || (subtracts && side) ? NULL : term_in(finder, operands[side]);
    if (!rest)
        return NULL;
    if (subtracts)
        other = node_unary(finder->graph, node->op == IR_SUB ? IR_NEG : IR_FNEG, other);
    return join_nodes(finder->graph, finder->reduction->op, rest, other);
}

// The t for which node = variable op t. A step may be wider than the variable if only its low bits matter.
static Node *term_in(Finder *finder, Node *node) {
    Graph *graph = finder->graph;
    Reduction *reduction = finder->reduction;
    if (node == reduction->choice)
        return node_int(graph, ir_mask_type(node->type), -1);
    if (node == finder->variable)
        return identity_node(graph, reduction->op, reduction->choice ? ir_mask_type(node->type) : node->type);
    if (!depends(finder, node) || ++finder->visits > MOST_VISITS)
        return NULL;
    if (!reduction->choice && joining_op(node) == reduction->op)
        return term_in_step(finder, node);
    if (node->op == IR_BLEND && !depends(finder, node->arg[0])) {
        Node *if_set = term_in(finder, node->arg[1]);
        Node *if_clear = if_set ? term_in(finder, node->arg[2]) : NULL;
        return if_clear ? node_blend(graph, node->arg[0], if_set, if_clear) : NULL;
    }
    bool keeps_low_bits = (node_is_extension(node) || node->op == IR_TRUNC) && node->type >= finder->variable->type;
    Node *term =
        keeps_low_bits && !reduction->choice && !is_extreme_op(reduction->op) ? term_in(finder, node->arg[0]) : NULL;
    return term ? node_resize(graph, node->type, term, true) : NULL;
}

// Goes down from the next value to the first step that tells the kind.
static bool find_kind(const Finder *finder, Node *node) {
    Reduction *reduction = finder->reduction;
    while (!(reduction->op = joining_op(node))) {
        if (node->op == IR_BLEND) {
            Node *arm = node->arg[node->arg[1] == finder->variable ? 2 : 1];
            if (arm->is_uniform) {
                *reduction = (Reduction){IR_OR, reduction->type, .choice = arm};
                return true;
            }
            node = arm;
        } else if (node_is_extension(node) || node->op == IR_TRUNC) {
            node = node->arg[0];
        } else {
            return false;
        }
    }
    return true;
}

Node *find_reduction(Graph *graph, Node *variable, Node *next, Reduction *reduction) {
    *reduction = (Reduction){.type = variable->type};
    Finder finder = {graph, variable, reduction, 0};
    Node *term = find_kind(&finder, next) ? term_in(&finder, next) : NULL;
    if (!term)
        reduction->op = IR_NOP;
    const CodeOptions *options = &graph->function->options;
    bool may_reorder =
        is_extreme_op(reduction->op) ? options->finite_math && !options->signed_zeros : options->associative_math;
    return ir_is_float(variable->type) && !reduction->choice && !may_reorder ? NULL : term;
}

static uint64_t greatest_magnitude(const Node *node, bool is_signed) {
    return is_signed ? MAX(-(uint64_t)MIN(node->range.least, 0), (uint64_t)MAX(node->range.greatest, 0))
                     : node->range.unsigned_greatest;
}

// Tries each width of result, best the reduction's own. A narrower one must hold what is added up in it.
static bool find_gather(Graph *graph, Tally *tally, IrType wanted, uint64_t greatest_term) {
    IrType from = tally->a->type;
    const IrType candidates[] = {wanted, IR_I64, IR_I32, IR_I16};
    for (unsigned i = 0; i < COUNT_OF(candidates); i++) {
        IrType type = candidates[i];
        if (type <= from || type + 1 < wanted ||
            native_lane_cost(graph, tally->gather, type, from, 0) - 1 >= DEAREST_GATHER)
            continue;
        if (type < wanted && greatest_term > low_mask(ir_type_bits(type) - tally->is_signed) >> (type - from))
            continue;
        tally->gathered_type = type;
        tally->type = MAX(type, wanted);
        return true;
    }
    return false;
}

static bool gather_products(Graph *graph, Tally *tally, Node *term, IrType wanted) {
    Node *product =
        node_is_extension(term) && (term->op == IR_SEXT || term->arg[0]->range.least >= 0) ? term->arg[0] : term;
    if (product->op != IR_MUL)
        return false;
    Node *a = product->arg[0];
    Node *b = product->arg[1];
    for (unsigned size = joint_size(graph, a, b, 1); size < node_size(product); size *= 2) {
        for (unsigned is_signed = 2; is_signed-- > 0;) {
            if (!node_fits(a, size, is_signed) || !node_fits(b, size, is_signed) || (term->op == IR_SEXT && !is_signed))
                continue;
            tally->a = narrow_to(graph, a, ir_integer_type(size));
            tally->b = narrow_to(graph, b, ir_integer_type(size));
            tally->gather = is_signed ? IR_SDOT : IR_UDOT;
            tally->is_signed = is_signed;
            if (find_gather(graph, tally, wanted, greatest_magnitude(a, is_signed) * greatest_magnitude(b, is_signed)))
                return true;
        }
    }
    return false;
}

static bool is_absolute_difference(const Node *node) {
    return node->op == IR_SUB && node->arg[0]->op == IR_UMAX && node->arg[1]->op == IR_UMIN &&
           node->arg[0]->arg[0] == node->arg[1]->arg[0] && node->arg[0]->arg[1] == node->arg[1]->arg[1];
}

static bool gather_narrow(Graph *graph, Tally *tally, Node *term, IrType wanted) {
    for (unsigned size = natural_size(graph, term); size < node_size(term); size *= 2) {
        IrType type = ir_integer_type(size);
        Node *narrow = narrow_to(graph, term, type);
        static const IrOp gathers[] = {IR_USAD, IR_SDOT, IR_UDOT};
        for (unsigned i = 0; i < COUNT_OF(gathers); i++) {
            bool is_distance = gathers[i] == IR_USAD && is_absolute_difference(narrow);
            tally->gather = gathers[i];
            tally->is_signed = gathers[i] == IR_SDOT;
            tally->a = is_distance ? narrow->arg[0]->arg[0] : narrow;
            tally->b = is_distance ? narrow->arg[0]->arg[1] : node_int(graph, type, gathers[i] != IR_USAD);
            if (node_fits(term, size, tally->is_signed) &&
                find_gather(graph, tally, wanted, greatest_magnitude(term, tally->is_signed)))
                return true;
        }
    }
    return false;
}

// Gives what is left of the sum once the terms that can be gathered have their tallies; null if nothing.
static Node *split_sum(Graph *graph, Reduction *reduction, Node *term, bool is_negated, unsigned depth) {
    Tally tally = {IR_ADD, .is_negated = is_negated};
    if (reduction->tally_count + 1 == MOST_TALLIES || depth == DEEPEST_SPLIT || term->is_uniform)
        return term;
    if (gather_products(graph, &tally, term, term->type) || gather_narrow(graph, &tally, term, term->type)) {
        reduction->tallies[reduction->tally_count++] = tally;
        return NULL;
    }
    if (term->op != IR_ADD && term->op != IR_SUB && term->op != IR_NEG)
        return term;
    Node *a = term->op == IR_NEG ? NULL : split_sum(graph, reduction, term->arg[0], is_negated, depth + 1);
    Node *b = split_sum(graph, reduction, term->arg[term->op != IR_NEG], is_negated != (term->op != IR_ADD), depth + 1);
    if (a && b)
        return node_binary(graph, term->op, a, b);
    return b && term->op != IR_ADD ? node_unary(graph, IR_NEG, b) : a ? a : b;
}

void plan_tallies(Graph *graph, Reduction *reduction, Node *term) {
    Tally tally = {.op = reduction->op};
    if (tally.op == IR_ADD && !(term = split_sum(graph, reduction, term, false, 0)))
        return;
    tally.a = narrowed(graph, term);
    if (tally.op == IR_ADD && tally.a->op == IR_NEG) {
        tally.is_negated = true;
        tally.a = tally.a->arg[0];
    }
    // All but sums and products can be extended afterwards.
    if (tally.op != IR_ADD && tally.op != IR_MUL && node_is_extension(tally.a)) {
        tally.is_signed = tally.a->op == IR_SEXT;
        if (is_extreme_op(tally.op) && !tally.is_signed)
            tally.op = extreme_op(is_greatest_op(tally.op), false);
        tally.a = tally.a->arg[0];
    }
    tally.type = tally.a->type;
    reduction->tallies[reduction->tally_count++] = tally;
}

Value emit_join(Emitter *emitter, IrOp op, Value a, Value b) {
    IrType type = emitted_type(emitter, a);
    if (!is_extreme_op(op) || !ir_is_float(ir_element_type(type)))
        return emit_binary(emitter, op, a, b);
    IrCondition condition = op == IR_SMIN ? IR_LT : IR_GT;
    Value mask =
        emit_instr(emitter, (IrInstr){IR_MASK, ir_mask_type(type), IR_SIGNALS, .arg = {a, b}, .aux = condition});
    return emit_instr(emitter, (IrInstr){IR_BLEND, type, .operands = {mask, a, b}});
}

Value emit_identity(Emitter *emitter, IrOp op, IrType type) {
    if (emitter->is_trial)
        return type;
    return ir_splat(&emitter->setup.builder, type, identity_value(emitter->graph->function, op, ir_element_type(type)));
}

// Joined as a tree, so that the parts do not wait for each other.
static Value join_parts(Emitter *emitter, IrOp op, Node *node, unsigned first, unsigned count) {
    if (count <= lanes_in_part(emitter, node->type))
        return emit_part(emitter, node, first);
    Value low = join_parts(emitter, op, node, first, count / 2);
    return emit_join(emitter, op, low, join_parts(emitter, op, node, first + count / 2, count / 2));
}

static Value emit_resize(Emitter *emitter, IrType element, Value value, bool is_signed) {
    IrType type = emitted_type(emitter, value);
    IrOp op = element < ir_element_type(type) ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    if (element == ir_element_type(type))
        return value;
    return emit_instr(emitter, (IrInstr){op, ir_with_element(type, element), .arg = {value}});
}

static Value widen_and_add(Emitter *emitter, const Tally *tally, Value vector) {
    unsigned count = ir_lane_count(emitted_type(emitter, vector));
    if (count * ir_type_size(tally->type) <= emitter->graph->register_size)
        return emit_resize(emitter, tally->type, vector, tally->is_signed);
    Value low = widen_and_add(emitter, tally, emit_extract(emitter, vector, 0, count / 2));
    Value high = widen_and_add(emitter, tally, emit_extract(emitter, vector, count / 2, count / 2));
    return emit_binary(emitter, IR_ADD, low, high);
}

// Whether this many parts of `a` can be added as they are, before they are gathered.
static bool may_add_first(const Tally *tally, unsigned parts) {
    return node_is_int(tally->b, tally->gather != IR_USAD) &&
           greatest_magnitude(tally->a, tally->is_signed) <=
               low_mask(ir_type_bits(tally->a->type) - tally->is_signed) / parts;
}

static Value gather_parts(Emitter *emitter, const Tally *tally, unsigned first, unsigned count) {
    unsigned parts = count / lanes_in_part(emitter, tally->a->type);
    if (parts > 1 && !may_add_first(tally, parts)) {
        Value low = gather_parts(emitter, tally, first, count / 2);
        return emit_binary(emitter, IR_ADD, low, gather_parts(emitter, tally, first + count / 2, count / 2));
    }
    Value a = join_parts(emitter, IR_ADD, tally->a, first, count);
    Value b = emit_part(emitter, tally->b, first);
    unsigned size = ir_type_size(emitted_type(emitter, a));
    // Too few lanes for two results are gathered with zeros beside them.
    for (; size < 2 * ir_type_size(tally->gathered_type); size *= 2) {
        IrType half = emitted_type(emitter, a);
        IrType whole = ir_vector_type(tally->a->type, 2 * ir_lane_count(half));
        Value zeros = emit_identity(emitter, IR_ADD, half);
        emitter->site->cost += 2;
        a = emit_instr(emitter, (IrInstr){IR_CONCAT, whole, .arg = {a, zeros}});
        b = emit_instr(emitter, (IrInstr){IR_CONCAT, whole, .arg = {b, zeros}});
    }
    IrType type = ir_vector_type(tally->gathered_type, size / ir_type_size(tally->gathered_type));
    return widen_and_add(emitter, tally, emit_instr(emitter, (IrInstr){tally->gather, type, .arg = {a, b}}));
}

Value emit_tally(Emitter *emitter, const Tally *tally) {
    return tally->gather ? gather_parts(emitter, tally, 0, emitter->lanes)
                         : join_parts(emitter, tally->op, tally->a, 0, emitter->lanes);
}

static Value join_lanes(Emitter *emitter, IrOp op, Value vector) {
    IrType type = emitted_type(emitter, vector);
    if (!ir_is_vector(type))
        return vector;
    if (!is_extreme_op(op) || !ir_is_float(ir_element_type(type)))
        return emit_instr(emitter, (IrInstr){IR_REDUCE, ir_element_type(type), .arg = {vector}, .aux = op});
    unsigned half = ir_lane_count(type) / 2;
    Value low = emit_extract(emitter, vector, 0, half);
    return join_lanes(emitter, op, emit_join(emitter, op, low, emit_extract(emitter, vector, half, half)));
}

Value emit_result(Emitter *emitter, const Reduction *reduction, Value start, const Value *vectors) {
    Value result = start;
    for (unsigned i = 0; i < reduction->tally_count; i++) {
        const Tally *tally = &reduction->tallies[i];
        Value lane = join_lanes(emitter, tally->op, vectors[i]);
        if (reduction->choice) {
            Value choice = emit_scalar(emitter, reduction->choice);
            return emit_instr(emitter, (IrInstr){IR_BLEND, reduction->type, .operands = {lane, choice, start}});
        }
        lane = emit_resize(emitter, reduction->type, lane, tally->is_signed);
        if (tally->is_negated)
            lane = emit_instr(emitter, (IrInstr){IR_NEG, reduction->type, .arg = {lane}});
        result = result ? emit_join(emitter, reduction->op, result, lane) : lane;
    }
    return result;
}
