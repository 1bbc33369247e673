// Straight-line vectorization: neighbouring statements that do the same become one vector statement.
//
//     c[0] = a[0] + b[0]; c[1] = a[1] + b[1]; ...    =>    two loads, one sum, one store
//     a[0] * b[0] + a[1] * b[1] + ...                =>    two loads, one product, a sum across the lanes
//
// It starts from stores to adjacent places and from the terms of a long sum, and follows their operands. A scalar that
// something else uses stays, and counts as no saving.
#include "opt/passes.h"
#include "opt/vectorize/narrow.h"
#include "opt/vectorize/packs.h"
#include "opt/vectorize/reductions.h"

// Vectors must save more than this, and cost at most this share. A load that spans two recent stores waits for both,
// which a small gain does not make up for.
enum { LEAST_SAVING = 3 };
#define GREATEST_SHARE 0.75f
enum { MOST_STORES = 128, LEAST_TERMS = 4, MOST_TERMS_OF_SUM = 2 * MOST_PACKED, SMALLEST_VECTOR = 4 };
// Lanes that may be looked at, and questions to the alias oracle, for each instruction of the function.
enum { BUDGET_PER_INSTR = 16 };

// An access, or a term with the first load that it depends on.
typedef struct {
    Value value;
    IrType type;
    Address address;
} Seed;

// Stores to adjacent places.
typedef struct {
    Value stores[MOST_PACKED];
    unsigned lanes;
    Value last;
    Node *node;
} Run;

typedef VEC(Run) RunVec;

static bool comes_before(const Seed *a, const Seed *b) {
    if (a->address.base != b->address.base)
        return a->address.base < b->address.base;
    return a->type != b->type ? a->type < b->type : a->address.offset < b->address.offset;
}

static void insert_seed(Seed *seeds, unsigned *count, Seed seed) {
    unsigned place = (*count)++;
    for (; place > 0 && comes_before(&seed, &seeds[place - 1]); place--)
        seeds[place] = seeds[place - 1];
    seeds[place] = seed;
}

// How many of the seeds, from the first on, lie next to each other.
static unsigned count_adjacent(const Seed *seeds, unsigned count) {
    unsigned length = 1;
    while (length < count && seeds[length].address.base == seeds->address.base && seeds[length].type == seeds->type &&
           (uint64_t)seeds[length].address.offset - (uint64_t)seeds->address.offset ==
               length * ir_type_size(seeds->type))
        length++;
    return length;
}

static bool pays(const PackTree *tree, unsigned saving) {
    unsigned cost = tree->emitter.body.cost + tree->emitter.setup.cost;
    return cost + LEAST_SAVING < saving && (float)cost <= GREATEST_SHARE * (float)saving &&
           opt_may_transform(tree->packer->optimizer);
}

static void emit_run(PackTree *tree, const Run *run) {
    IrFunction *function = tree->graph.function;
    IrInstr model = *ir_instr(function, run->stores[0]);
    for (unsigned i = 0; i < run->lanes; i++)
        model.aux = ir_instr(function, run->stores[i])->aux == model.aux ? model.aux : 0;
    Value vector = emit_part(&tree->emitter, run->node, 0);
    emit_store(&tree->emitter, model.arg[0], model.offset, vector, model.aux);
}

// The runs have as many lanes each, and are in the order of their last stores.
static bool vectorize_runs(Packer *packer, Run *runs, unsigned count) {
    IrFunction *function = packer->function;
    PackTree *tree = new_pack_tree(packer, runs->lanes);
    for (unsigned i = 0; i < count * runs->lanes; i++) {
        const Run *run = &runs[i / runs->lanes];
        map_slot(tree->graph.arena, &tree->delayed, run->stores[i % run->lanes])->number = run->last;
    }
    start_pack_emitter(tree, NO_VALUE);
    for (Run *run = runs; run < runs + count; run++) {
        Value data[MOST_PACKED];
        for (unsigned i = 0; i < run->lanes; i++)
            data[i] = ir_arg(function, run->stores[i], 1);
        run->node = narrowed(&tree->graph, read_pack(tree, data));
        if (run->node->op == NODE_SCALARS)
            return false;
        emit_run(tree, run);
    }
    unsigned saving = 0;
    for (unsigned i = 0; i < count * runs->lanes; i++)
        saving += saving_without(tree, runs[i / runs->lanes].stores[i % runs->lanes]);
    if (!pays(tree, saving))
        return false;
    start_pack_emitter(tree, runs->last);
    for (const Run *run = runs; run < runs + count; run++) {
        opt_remark(packer->optimizer, REMARK_VECTORIZED, run->last, "%u neighbouring statements vectorized",
                   run->lanes);
        move_pack_emitter(tree, run->last);
        emit_run(tree, run);
        for (unsigned i = 0; i < run->lanes; i++)
            ir_remove(function, run->stores[i]);
    }
    return true;
}

// Most neighbouring stores are of unrelated members, and show it at once. Constants are left to `merge-stores`.
static bool look_alike(const IrFunction *function, const Seed *seeds, unsigned lanes) {
    unsigned computed = 0;
    for (unsigned i = 0; i < lanes; i++) {
        Value data = ir_arg(function, seeds[i].value, 1);
        IrOp op = ir_op(function, data);
        bool is_copy = op == IR_LOAD || data == ir_arg(function, seeds->value, 1);
        computed += op != IR_CONST && (ir_op_is(op, OP_PURE) || (is_copy && lanes > 2));
    }
    return computed == lanes;
}

static void add_run(Packer *packer, RunVec *runs, const Run *run) {
    VEC_PUSH(packer->optimizer->scratch, *runs, *run);
    for (Run *place = &VEC_LAST(*runs); place > runs->items; place--) {
        if (place[-1].lanes == run->lanes
                ? position_in_block(packer, place[-1].last) < position_in_block(packer, run->last)
                : place[-1].lanes > run->lanes)
            break;
        SWAP(Run, place[-1], place[0]);
    }
}

// Takes the longest run that begins with the first seed, and says how many seeds that uses up.
static unsigned find_run(Packer *packer, const Seed *seeds, unsigned count, RunVec *runs) {
    unsigned size = ir_type_size(seeds->type);
    unsigned most = MIN(count_adjacent(seeds, count), ir_vector_register_size(packer->function) / size);
    for (unsigned lanes = 1u << floor_log2(most); lanes >= 2 && lanes * size >= SMALLEST_VECTOR; lanes /= 2) {
        if (!look_alike(packer->function, seeds, lanes))
            continue;
        Run run = {.lanes = lanes};
        for (unsigned i = 0; i < lanes; i++)
            run.stores[i] = seeds[i].value;
        if (may_delay(packer, run.stores, lanes, &(Map){0}, &run.last)) {
            add_run(packer, runs, &run);
            return lanes;
        }
    }
    return 1;
}

// Runs often share what they compute, which only taking them all at once saves.
static bool vectorize_stores(Packer *packer, const Seed *seeds, unsigned count) {
    RunVec runs = {0};
    for (unsigned i = 0; i + 1 < count;)
        i += find_run(packer, seeds + i, count - i, &runs);
    bool changed = false;
    for (uint32_t first = 0, end = 0; first < runs.count; first = end) {
        while (end < runs.count && runs.items[end].lanes == runs.items[first].lanes)
            end++;
        bool are_done = end - first > 1 && vectorize_runs(packer, runs.items + first, end - first);
        for (uint32_t i = first; i < end && !are_done; i++)
            changed |= vectorize_runs(packer, runs.items + i, 1);
        changed |= are_done;
    }
    return changed;
}

// The operations of one kind below a root, and what they join.
typedef struct {
    Packer *packer;
    Value root;
    Value joins[MOST_TERMS_OF_SUM], others[MOST_TERMS_OF_SUM];
    Seed terms[MOST_TERMS_OF_SUM];
    unsigned join_count, other_count, term_count;
} Sum;

static Value first_load_below(const IrFunction *function, Value value, unsigned depth) {
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op == IR_LOAD)
        return value;
    Value best = NO_VALUE;
    for (unsigned i = 0; depth && ir_op_is(instr->op, OP_PURE) && i < MIN(ir_operand_count(instr), 2); i++) {
        Value load = first_load_below(function, ir_arg(function, value, i), depth - 1);
        if (load && (!best || comes_before(&(Seed){.address = access_address(function, load)},
                                           &(Seed){.address = access_address(function, best)})))
            best = load;
    }
    return best;
}

static void collect_terms(Sum *sum, Value value) {
    const IrFunction *function = sum->packer->function;
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op != ir_op(function, sum->root) || instr->block != sum->packer->block ||
        value >= sum->packer->known_values || sum->join_count + 1 == MOST_TERMS_OF_SUM) {
        sum->others[sum->other_count++] = value;
        return;
    }
    sum->joins[sum->join_count++] = value;
    collect_terms(sum, ir_arg(function, value, 0));
    collect_terms(sum, ir_arg(function, value, 1));
}

static void sort_terms(Sum *sum) {
    enum { DEPTH_OF_LOAD = 5 };
    const IrFunction *function = sum->packer->function;
    unsigned kept = 0;
    for (unsigned i = 0; i < sum->other_count; i++) {
        Value load = first_load_below(function, sum->others[i], DEPTH_OF_LOAD);
        if (load && lane_type(ir_type_of(function, load)))
            insert_seed(sum->terms, &sum->term_count,
                        (Seed){sum->others[i], ir_type_of(function, load), access_address(function, load)});
        else
            sum->others[kept++] = sum->others[i];
    }
    sum->other_count = kept;
}

static Value emit_sum(PackTree *tree, const Reduction *reduction) {
    Value vectors[MOST_TALLIES];
    for (unsigned i = 0; i < reduction->tally_count; i++)
        vectors[i] = emit_tally(&tree->emitter, &reduction->tallies[i]);
    return emit_result(&tree->emitter, reduction, NO_VALUE, vectors);
}

static bool vectorize_terms(Sum *sum, unsigned first, unsigned lanes) {
    IrFunction *function = sum->packer->function;
    PackTree *tree = new_pack_tree(sum->packer, lanes);
    Value terms[MOST_PACKED];
    for (unsigned i = 0; i < lanes; i++)
        terms[i] = sum->terms[first + i].value;
    Reduction reduction = {ir_op(function, sum->root), .type = ir_type_of(function, sum->root)};
    plan_tallies(&tree->graph, &reduction, read_pack(tree, terms));
    start_pack_emitter(tree, NO_VALUE);
    emit_sum(tree, &reduction);
    tree->emitter.body.cost += sum->term_count - lanes + sum->other_count;
    for (unsigned i = 0; i < sum->join_count; i++)
        map_slot(tree->graph.arena, &tree->members, sum->joins[i])->number = true;
    if (!pays(tree, saving_without(tree, sum->root)))
        return false;
    opt_remark(sum->packer->optimizer, REMARK_VECTORIZED, sum->root, "%u terms of an expression vectorized", lanes);
    start_pack_emitter(tree, sum->root);
    Value result = emit_sum(tree, &reduction);
    for (unsigned i = 0; i < sum->term_count; i++)
        if (i - first >= lanes)
            sum->others[sum->other_count++] = sum->terms[i].value;
    // The root stays, so that no operand is a forward.
    IrBuilder *builder = &tree->emitter.body.builder;
    Value rest = emit_scalar(&tree->emitter, identity_node(&tree->graph, reduction.op, reduction.type));
    for (unsigned i = 0; i < sum->other_count; i++)
        rest = i ? ir_binary(builder, reduction.op, rest, sum->others[i]) : sum->others[i];
    ir_rewrite(function, sum->root, (IrInstr){reduction.op, reduction.type, .arg = {result, rest}});
    return true;
}

static bool may_reorder(const IrFunction *function, const IrInstr *instr) {
    bool is_float = instr->op == IR_FADD || instr->op == IR_FMUL;
    return (is_float ? function->options.associative_math : ir_op_is(instr->op, OP_ASSOCIATES)) &&
           lane_type(instr->type);
}

// `inner` collects the operations that are part of a sum already seen.
static bool vectorize_sum(Packer *packer, Value root, Map *inner) {
    Sum sum;
    sum.packer = packer;
    sum.root = root;
    sum.join_count = sum.other_count = sum.term_count = 0;
    collect_terms(&sum, root);
    if (sum.other_count < LEAST_TERMS || (packer->budget -= sum.other_count) < 0)
        return false;
    for (unsigned i = 0; i < sum.join_count; i++)
        map_slot(packer->optimizer->scratch, inner, sum.joins[i])->number = true;
    sort_terms(&sum);
    for (unsigned first = 0, length; first < sum.term_count; first += length) {
        length = count_adjacent(sum.terms + first, sum.term_count - first);
        if (length >= LEAST_TERMS && vectorize_terms(&sum, first, 1u << floor_log2(MIN(length, MOST_PACKED))))
            return true;
    }
    return false;
}

// Goes backward, so that it meets each sum at its root.
static bool vectorize_sums(Packer *packer) {
    const IrFunction *function = packer->function;
    Map inner = {0};
    bool changed = false;
    for (Value value = ir_block(function, packer->block)->last; value; value = ir_instr(function, value)->previous) {
        const IrInstr *instr = ir_instr(function, value);
        if (value < packer->known_values && may_reorder(function, instr) &&
            (ir_op(function, instr->arg[0]) == instr->op || ir_op(function, instr->arg[1]) == instr->op) &&
            packer->budget > 0 && !map_get(&inner, value).number)
            changed |= vectorize_sum(packer, value, &inner);
    }
    return changed;
}

// Stores come first, as a sum of as many terms in each lane is better than a sum across the lanes for each store.
static bool vectorize_block(Packer *packer) {
    const IrFunction *function = packer->function;
    Seed seeds[MOST_STORES];
    unsigned count = 0;
    unsigned loads = 0;
    bool changed = false;
    IR_EACH_INSTR (value, function, packer->block) {
        const IrInstr *instr = ir_instr(function, value);
        IrOp op = instr->op;
        loads += op == IR_LOAD;
        if (op == IR_STORE && is_plain_access(instr) && lane_type(ir_type_of(function, instr->arg[1])))
            insert_seed(seeds, &count,
                        (Seed){value, ir_type_of(function, instr->arg[1]), access_address(function, value)});
        if (count == MOST_STORES || op == IR_CALL || ir_op_is(op, OP_ENDS_BLOCK)) {
            changed |= count > 1 && packer->budget > 0 && vectorize_stores(packer, seeds, count);
            count = 0;
        }
    }
    return changed || (loads >= LEAST_TERMS && vectorize_sums(packer));
}

bool vectorize_statements(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!function->options.vectorize_straight || opt_for_size(optimizer) || !ir_vector_register_size(function))
        return false;
    Packer packer = {optimizer, function, .known_values = function->instr_count,
                     .tree.heap = &optimizer->context->heap};
    packer.budget = (int64_t)BUDGET_PER_INSTR * function->instr_count;
    bool changed = false;
    IR_EACH_BLOCK (block, function) {
        packer.block = block;
        changed |= vectorize_block(&packer);
    }
    arena_free(&packer.tree);
    return changed;
}
