// Turns a chain of tests of one value into a switch, where that will be lowered to something better than the chain:
//
//     c == ' ' || c == '\t' || c == '\n'            =>    a test of one bit in a mask
//     if (op == 1) ... else if (op == 2) ...        =>    a jump table
//
// Other chains keep their order, in which the likeliest case usually comes first.
#include "ir/uses.h"
#include "opt/passes.h"

enum { LEAST_MASK_TESTS = 3, LEAST_TABLE_TESTS = 6, TABLE_ENTRIES_PER_TEST = 4 };

typedef struct {
    Block block;
    uint32_t if_equal; // The successor.
    int64_t constant;
} Test;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const uint32_t *use_counts; // Counted when a chain is first found.
    Value tested;
    VEC(Test) tests;
} Chain;

// Returns the value that the block compares with a constant to choose its successor.
static Value read_test(const IrFunction *function, Block block, Test *test) {
    const IrInstr *branch = ir_terminator(function, block);
    if (branch->op != IR_BRANCH || (branch->flags & IR_HINTED))
        return NO_VALUE;
    const IrInstr *comparison = ir_instr(function, branch->arg[0]);
    *test = (Test){.block = block, .if_equal = comparison->aux == IR_NE};
    if (comparison->op != IR_CMP || (comparison->aux != IR_EQ && comparison->aux != IR_NE) ||
        !ir_get_int(function, comparison->arg[1], &test->constant))
        return NO_VALUE;
    return ir_is_integer(ir_type_of(function, comparison->arg[0])) ? comparison->arg[0] : NO_VALUE;
}

static IrEdge edge_of(const IrFunction *function, const Test *test, bool is_equal) {
    return ir_block(function, test->block)->successors.items[is_equal ? test->if_equal : !test->if_equal];
}

static bool does_only_its_test(Chain *chain, Block block) {
    const IrFunction *function = chain->function;
    const IrBlock *body = ir_block(function, block);
    if (body->predecessors.count != 1 || body->label || body->first != ir_terminator(function, block)->arg[0] ||
        ir_instr(function, body->first)->next != body->last)
        return false;
    if (!chain->use_counts)
        chain->use_counts = ir_count_uses(function, chain->optimizer->scratch);
    return chain->use_counts[body->first] == 1;
}

static void follow_chain(Chain *chain, Block block) {
    Arena *scratch = chain->optimizer->scratch;
    Map is_taken = {0};
    Test test;
    chain->tests.count = 0;
    chain->tested = read_test(chain->function, block, &test);
    for (bool goes_on = chain->tested; goes_on;) {
        VEC_PUSH(scratch, chain->tests, test);
        block = edge_of(chain->function, &test, false).block;
        goes_on = read_test(chain->function, block, &test) == chain->tested && does_only_its_test(chain, block);
        if (goes_on) {
            map_slot(scratch, &is_taken, (uint64_t)VEC_LAST(chain->tests).constant)->number = true;
            goes_on = !map_get(&is_taken, (uint64_t)test.constant).number;
        }
    }
}

static bool lead_alike(const IrFunction *function, const Test *a, const Test *b) {
    IrEdge first = edge_of(function, a, true);
    IrEdge second = edge_of(function, b, true);
    return first.block == second.block && ir_phis_agree(function, first.block, first.index, second.index);
}

static uint64_t span_of_tests(const Test *tests, uint32_t count) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (const Test *test = tests; test < tests + count; test++) {
        least = MIN(least, test->constant);
        greatest = MAX(greatest, test->constant);
    }
    return (uint64_t)greatest - (uint64_t)least;
}

// How many tests from `tests` on are better off in a switch.
static uint32_t worthwhile_length(const Chain *chain, const Test *tests, uint32_t count) {
    const IrFunction *function = chain->function;
    if (tests == chain->tests.items && count >= LEAST_TABLE_TESTS && function->options.jump_tables &&
        span_of_tests(tests, count) < (uint64_t)count * TABLE_ENTRIES_PER_TEST)
        return count;
    uint32_t length = 1;
    while (length < count && lead_alike(function, tests, &tests[length]) &&
           span_of_tests(tests, length + 1) < ir_type_bits(function->module->size_type))
        length++;
    return length >= LEAST_MASK_TESTS ? length : 0;
}

// Each way out of the chain gets a block of its own first, which keeps the phis beyond it as they are.
static void replace_tests(Chain *chain, const Test *tests, uint32_t count) {
    IrFunction *function = chain->function;
    IrCase *cases = NEW_UNSET_ARRAY(chain->optimizer->scratch, IrCase, count);
    for (uint32_t i = 0, end = 0; i < count; i = end) {
        for (end = i + 1; end < count && lead_alike(function, &tests[i], &tests[end]);)
            end++;
        Block target = ir_split_edge(function, tests[i].block, tests[i].if_equal);
        for (uint32_t j = i; j < end; j++)
            cases[j] = (IrCase){tests[j].constant, tests[j].constant, target};
    }
    Block otherwise = ir_split_edge(function, tests[count - 1].block, !tests[count - 1].if_equal);
    Value branch = ir_block(function, tests->block)->last;
    opt_remark(chain->optimizer, REMARK_OPTIMIZED, branch, "%u comparisons of one value become a switch", count);
    IrBuilder builder = ir_builder_at_end(function, tests->block, function->locations[branch]);
    ir_remove_terminator(function, tests->block);
    ir_switch(&builder, chain->tested, otherwise, cases, count);
}

bool form_switches(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    IrOrder order = opt_order(optimizer);
    Chain chain = {.optimizer = optimizer, .function = function};
    bool *is_seen = NEW_ARRAY(optimizer->scratch, bool, function->blocks.count);
    bool changed = false;
    for (uint32_t i = 0; i < order.count; i++) {
        if (is_seen[order.blocks[i]])
            continue;
        follow_chain(&chain, order.blocks[i]);
        VEC_EACH (Test, test, chain.tests)
            is_seen[test->block] = true;
        for (uint32_t done = 0; done + LEAST_MASK_TESTS <= chain.tests.count;) {
            uint32_t length = worthwhile_length(&chain, chain.tests.items + done, chain.tests.count - done);
            if (length && opt_may_transform(optimizer)) {
                replace_tests(&chain, chain.tests.items + done, length);
                changed = true;
            }
            done += MAX(length, 1);
        }
    }
    return changed;
}
