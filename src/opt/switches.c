// Lowers each switch. Its cases are grouped into clusters, and a binary search finds the cluster:
//
//     a dense run                              =>    a jump table
//     a run within a word, with few targets    =>    tests of a bit in a mask
//     any other case                           =>    a comparison
//
// With thousands of clusters the search would be most of the function's code, so it reads its keys from a table
// instead.
#include "opt/passes.h"

enum {
    LEAST_TABLE_CASES = 5, // Fewer are found as quickly by comparisons, which predict better.
    TABLE_ENTRIES_PER_CASE = 10,
    SMALL_TABLE_ENTRIES_PER_CASE = 3,
    LARGEST_TABLE = 1 << 17,
    TABLE_LOOKAHEAD = 64, // A run ends after this many cases in a row that leave it too sparse.
    MOST_MASKS = 3,
    LEAST_CASES_PER_MASK = 3,
    LONGEST_CHAIN = 3,            // Clusters that are tried in turn rather than searched.
    MOST_SEARCHED_IN_CODE = 2048, // Past this the comparisons overflow the instruction cache and the branch predictor.
};

typedef enum { CLUSTER_RANGE, CLUSTER_TABLE, CLUSTER_MASKS } ClusterKind;

// Here a case's `successor` is a block with no phis.
typedef struct {
    ClusterKind kind;
    const IrCase *cases;
    uint32_t count;
} Cluster;

typedef struct {
    int64_t least, greatest;
} Bounds;

typedef struct {
    Optimizer *optimizer;
    IrBuilder builder;
    Value value;
    Block otherwise;
    bool is_exhaustive; // The default cannot be reached.
} Lowering;

static uint64_t span_of(const IrCase *cases, uint32_t count) {
    return (uint64_t)cases[count - 1].high - (uint64_t)cases[0].low;
}

// How many cases from the first on make the longest good table.
static uint32_t table_length(const Lowering *lowering, const IrCase *cases, uint32_t count) {
    uint64_t per_case = opt_for_size(lowering->optimizer) ? SMALL_TABLE_ENTRIES_PER_CASE : TABLE_ENTRIES_PER_CASE;
    uint64_t comparisons = 0;
    uint32_t best = 0;
    for (uint32_t length = 1; length <= count && length <= best + TABLE_LOOKAHEAD; length++) {
        comparisons += cases[length - 1].low == cases[length - 1].high ? 1 : 2;
        if (span_of(cases, length) >= LARGEST_TABLE)
            break;
        if (length >= LEAST_TABLE_CASES && span_of(cases, length) < comparisons * per_case)
            best = length;
    }
    return lowering->builder.function->options.jump_tables ? best : 0;
}

static uint32_t masks_length(const Lowering *lowering, const IrCase *cases, uint32_t count) {
    const IrFunction *function = lowering->builder.function;
    Block targets[MOST_MASKS];
    uint32_t target_count = 0;
    uint32_t best = 0;
    for (uint32_t length = 1; length <= count && span_of(cases, length) < ir_type_bits(function->module->size_type);
         length++) {
        uint32_t index = 0;
        while (index < target_count && targets[index] != cases[length - 1].successor)
            index++;
        if (index == MOST_MASKS)
            break;
        targets[index] = cases[length - 1].successor;
        target_count = MAX(target_count, index + 1);
        if (length >= target_count * (LEAST_CASES_PER_MASK - 1) + 1)
            best = length;
    }
    return best;
}

static Cluster next_cluster(const Lowering *lowering, const IrCase *cases, uint32_t count) {
    uint32_t in_table = table_length(lowering, cases, count);
    uint32_t in_masks = masks_length(lowering, cases, count);
    if (in_table > in_masks)
        return (Cluster){CLUSTER_TABLE, cases, in_table};
    return (Cluster){in_masks ? CLUSTER_MASKS : CLUSTER_RANGE, cases, MAX(in_masks, 1)};
}

// Branches to `target` if the condition holds, and goes on in a new block if not.
static void leave_if(Lowering *lowering, Value condition, Block target, float probability) {
    Block next = ir_add_block(lowering->builder.function);
    ir_branch(&lowering->builder, condition, target, next, probability);
    lowering->builder.block = next;
}

static Value distance_from(Lowering *lowering, int64_t low) {
    return ir_binary_int(&lowering->builder, IR_ADD, lowering->value, (int64_t) - (uint64_t)low);
}

static Value is_outside(Lowering *lowering, int64_t low, int64_t high) {
    if (low == high)
        return ir_compare_int(&lowering->builder, IR_NE, lowering->value, low);
    return ir_compare_int(&lowering->builder, IR_UGT, distance_from(lowering, low),
                          (int64_t)((uint64_t)high - (uint64_t)low));
}

static void build_table(Lowering *lowering, const Cluster *cluster, Value index, int64_t base) {
    IrFunction *function = lowering->builder.function;
    Block block = lowering->builder.block;
    VEC(IrCase) entries = {0};
    int64_t next = 0;
    for (const IrCase *each = cluster->cases; each < cluster->cases + cluster->count; each++) {
        IrCase entry = {each->low - base, each->high - base, each->successor};
        if (entry.low > next)
            VEC_PUSH(lowering->optimizer->scratch, entries, (IrCase){next, entry.low - 1, lowering->otherwise});
        VEC_PUSH(lowering->optimizer->scratch, entries, entry);
        next = entry.high + 1;
    }
    ir_switch(&lowering->builder, index, entries.items[0].successor, entries.items, entries.count);
    IrInstr jump = *ir_terminator(function, block);
    jump.op = jump.op == IR_SWITCH ? IR_TABLE_JUMP : jump.op;
    ir_rewrite(function, ir_block(function, block)->last, jump);
}

static void build_masks(Lowering *lowering, const Cluster *cluster, Value index, int64_t base) {
    IrBuilder *builder = &lowering->builder;
    IrType type = builder->function->module->size_type;
    Value count = ir_resize(builder, IR_I32, index, false);
    uint64_t done = 0;
    for (const IrCase *first = cluster->cases, *end = first + cluster->count; first < end; first++) {
        uint64_t mask = 0;
        if (done >> (first->low - base) & 1)
            continue;
        for (const IrCase *each = first; each < end; each++)
            if (each->successor == first->successor)
                mask |= low_mask((unsigned)(each->high - base) + 1) & ~low_mask((unsigned)(each->low - base));
        done |= mask;
        Value shifted = ir_binary(builder, IR_LSHR, ir_int(builder->function, type, (int64_t)mask), count);
        Value is_set = ir_compare_int(builder, IR_NE, ir_binary_int(builder, IR_AND, shifted, 1), 0);
        leave_if(lowering, is_set, first->successor, IR_UNKNOWN_PROBABILITY);
    }
    ir_jump(builder, lowering->otherwise);
}

// Goes to `missed` if the value lies outside the cluster. `rest` is the number of cases that may be found there.
static void build_cluster(Lowering *lowering, const Cluster *cluster, Bounds bounds, Block missed, uint32_t rest) {
    IrBuilder *builder = &lowering->builder;
    int64_t low = cluster->cases[0].low;
    int64_t high = cluster->cases[cluster->count - 1].high;
    // A few more entries save the subtraction.
    if (cluster->kind == CLUSTER_TABLE && rest == 0 && low > 0 && low <= 2 && bounds.least <= 0)
        low = 0;
    bool is_sure = (low <= bounds.least && high >= bounds.greatest) || (rest == 0 && lowering->is_exhaustive);
    float chance = cluster->kind == CLUSTER_RANGE ? IR_UNKNOWN_PROBABILITY
                                                  : (float)(rest + 1) / (float)(rest + 1 + cluster->count);
    if (!is_sure)
        leave_if(lowering, is_outside(lowering, low, high), missed, chance);
    if (cluster->kind == CLUSTER_RANGE) {
        ir_jump(builder, cluster->cases[0].successor);
        return;
    }
    Value index = ir_resize(builder, builder->function->module->size_type, distance_from(lowering, low), false);
    if (cluster->kind == CLUSTER_TABLE)
        build_table(lowering, cluster, index, low);
    else
        build_masks(lowering, cluster, index, low);
}

static uint32_t case_count(const Cluster *clusters, uint32_t count) {
    return count ? (uint32_t)(clusters[count - 1].cases - clusters[0].cases) + clusters[count - 1].count : 0;
}

static void build_search(Lowering *lowering, const Cluster *clusters, uint32_t count, Bounds bounds) {
    IrBuilder *builder = &lowering->builder;
    if (count > LONGEST_CHAIN) {
        uint32_t half = count / 2;
        int64_t pivot = clusters[half].cases[0].low;
        Block upper = ir_add_block(builder->function);
        float chance = (float)case_count(clusters + half, count - half) / (float)case_count(clusters, count);
        leave_if(lowering, ir_compare_int(builder, IR_GE, lowering->value, pivot), upper, chance);
        build_search(lowering, clusters, half, (Bounds){bounds.least, pivot - 1});
        builder->block = upper;
        build_search(lowering, clusters + half, count - half, (Bounds){pivot, bounds.greatest});
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Block missed = i + 1 < count ? ir_add_block(builder->function) : lowering->otherwise;
        build_cluster(lowering, &clusters[i], bounds, missed, case_count(clusters + i + 1, count - i - 1));
        builder->block = missed;
    }
    if (count == 0)
        ir_jump(builder, lowering->otherwise);
}

// The runs of values that go to one place, gaps included: where each starts, and a case for its number.
typedef struct {
    VEC(int64_t) starts;
    IrCaseVec numbered;
} Runs;

static void add_run(Runs *runs, Arena *arena, int64_t start, Block target) {
    VEC_PUSH(arena, runs->numbered, (IrCase){runs->starts.count, runs->starts.count, target});
    VEC_PUSH(arena, runs->starts, start);
}

static Runs find_runs(const Lowering *lowering, IrCaseVec cases, Bounds bounds) {
    Arena *arena = lowering->optimizer->scratch;
    Runs runs = {0};
    if (cases.items[0].low > bounds.least)
        add_run(&runs, arena, bounds.least, lowering->otherwise);
    VEC_EACH (const IrCase, each, cases) {
        add_run(&runs, arena, each->low, each->successor);
        if (each->high < (each == &VEC_LAST(cases) ? bounds.greatest : each[1].low - 1))
            add_run(&runs, arena, each->high + 1, lowering->otherwise);
    }
    return runs;
}

// Finds the last run that starts at or below the value, without a branch, and jumps by its number.
static void build_search_in_table(Lowering *lowering, IrCaseVec cases, Bounds bounds) {
    IrBuilder *builder = &lowering->builder;
    IrFunction *function = builder->function;
    IrType type = ir_type_of(function, lowering->value);
    size_t size = ir_type_size(type);
    Runs runs = find_runs(lowering, cases, bounds);
    uint8_t *bytes = arena_allocate(lowering->optimizer->scratch, runs.starts.count * size);
    for (uint32_t i = 0; i < runs.starts.count; i++)
        memcpy(bytes + i * size, &runs.starts.items[i], size);
    Value table = ir_global(function, ir_literal(function->module, bytes, runs.starts.count * size, (uint32_t)size), 0);

    Value index = ir_int(function, function->module->size_type, 0);
    for (uint32_t left = runs.starts.count; left > 1; left -= left / 2) {
        Value middle = ir_binary_int(builder, IR_ADD, index, left / 2);
        Value address = ir_binary(builder, IR_PTRADD, table, ir_binary_int(builder, IR_MUL, middle, (int64_t)size));
        Value start = ir_load(builder, type, address, 0, 0, 0);
        index = ir_select(builder, ir_compare(builder, IR_GE, lowering->value, start), middle, index);
    }
    build_table(lowering, &(Cluster){CLUSTER_TABLE, runs.numbered.items, runs.numbered.count}, index, 0);
}

// By successor, a block with no phis that serves it, so that any number of new edges can lead there.
static Block *plain_targets(Optimizer *optimizer, Block block) {
    IrFunction *function = optimizer->function;
    uint32_t count = ir_block(function, block)->successors.count;
    Block *targets = NEW_UNSET_ARRAY(optimizer->scratch, Block, count);
    Map latest_edge = {0}; // By block: one more than the last successor that led there.
    uint32_t *entries = NEW_UNSET_ARRAY(optimizer->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        IrEdge edge = ir_block(function, block)->successors.items[i];
        targets[i] = edge.block;
        entries[i] = edge.index;
        if (ir_op(function, ir_block(function, edge.block)->first) != IR_PHI)
            continue;
        uint64_t *earlier = &map_slot(optimizer->scratch, &latest_edge, edge.block)->number;
        bool is_repeat = *earlier && ir_phis_agree(function, edge.block, entries[*earlier - 1], edge.index);
        targets[i] = is_repeat ? targets[*earlier - 1] : ir_split_edge(function, block, i);
        *earlier = i + 1;
    }
    return targets;
}

static void lower_switch(Optimizer *optimizer, Block block) {
    IrFunction *function = optimizer->function;
    Value terminator = ir_block(function, block)->last;
    IrCaseVec written = function->switches.items[ir_instr(function, terminator)->aux];
    const Block *targets = plain_targets(optimizer, block);
    Lowering lowering = {optimizer, ir_builder_at_end(function, block, function->locations[terminator]),
                         ir_arg(function, terminator, 0), .otherwise = targets[0]};
    bool lists_all = ir_instr(function, terminator)->flags & IR_EXHAUSTIVE;
    lowering.is_exhaustive = lists_all || ir_op(function, ir_block(function, targets[0])->first) == IR_UNREACHABLE;
    ir_remove_terminator(function, block);

    IrCaseVec cases = {0};
    VEC_EACH (const IrCase, each, written) {
        Block target = targets[each->successor];
        if (cases.count && VEC_LAST(cases).successor == target && VEC_LAST(cases).high + 1 == each->low)
            VEC_LAST(cases).high = each->high;
        else if (lists_all || target != lowering.otherwise)
            VEC_PUSH(optimizer->scratch, cases, (IrCase){each->low, each->high, target});
    }
    VEC(Cluster) clusters = {0};
    for (uint32_t done = 0; done < cases.count; done += VEC_LAST(clusters).count)
        VEC_PUSH(optimizer->scratch, clusters, next_cluster(&lowering, cases.items + done, cases.count - done));
    int64_t greatest = (int64_t)low_mask(ir_type_bits(ir_type_of(function, lowering.value)) - 1);
    Bounds bounds = {-greatest - 1, greatest};
    if (clusters.count > MOST_SEARCHED_IN_CODE && function->options.jump_tables) {
        opt_remark(optimizer, REMARK_OPTIMIZED, terminator, "the cases of this switch are searched for in a table");
        build_search_in_table(&lowering, cases, bounds);
        return;
    }
    VEC_EACH (const Cluster, cluster, clusters)
        if (cluster->kind != CLUSTER_RANGE)
            opt_remark(optimizer, REMARK_OPTIMIZED, terminator, "%u cases of this switch are found by %s",
                       cluster->count, cluster->kind == CLUSTER_TABLE ? "a jump table" : "testing a bit");
    build_search(&lowering, clusters.items, clusters.count, bounds);
}

bool lower_switches(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    bool changed = false;
    if (!ir_may_contain(function, IR_SWITCH))
        return false;
    IR_EACH_BLOCK (block, function) {
        if (ir_terminator(function, block)->op == IR_SWITCH) {
            lower_switch(optimizer, block);
            changed = true;
        }
    }
    return changed;
}
