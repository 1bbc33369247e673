// The minimum cut agrees with trying every cut, on small random graphs.
#include "codegen/regalloc/min_cut.h"

#include <assert.h>

#include "support/context.h"

enum { GRAPHS = 3000, MOST_NODES = 9, MOST_EDGES = 16 };

typedef struct {
    uint32_t from, to;
    CutCost forward, backward;
} Edge;

typedef struct {
    uint32_t node_count, edge_count;
    CutCost inside[MOST_NODES], outside[MOST_NODES];
    Edge edges[MOST_EDGES];
} Problem;

static uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = hash_mix(*state, 1);
    return (uint32_t)(*state >> 40) % limit;
}

static Problem random_problem(uint64_t *state) {
    Problem problem = {.node_count = 1 + random_below(state, MOST_NODES)};
    problem.edge_count = random_below(state, MOST_EDGES);
    for (uint32_t i = 0; i < problem.node_count; i++) {
        problem.inside[i] = random_below(state, 2) ? random_below(state, 30) : 0;
        problem.outside[i] = random_below(state, 2) ? random_below(state, 30) : 0;
    }
    for (Edge *edge = problem.edges; edge < problem.edges + problem.edge_count; edge++) {
        edge->from = random_below(state, problem.node_count);
        edge->to = random_below(state, problem.node_count);
        edge->forward = random_below(state, 12);
        edge->backward = random_below(state, 12);
    }
    return problem;
}

static CutCost cost_of(const Problem *problem, uint32_t inside) {
    CutCost cost = 0;
    for (uint32_t i = 0; i < problem->node_count; i++)
        cost += inside >> i & 1 ? problem->inside[i] : problem->outside[i];
    for (const Edge *edge = problem->edges; edge < problem->edges + problem->edge_count; edge++)
        if ((inside >> edge->from ^ inside >> edge->to) & 1)
            cost += inside >> edge->from & 1 ? edge->forward : edge->backward;
    return cost;
}

static void check(const Problem *problem, Arena *arena) {
    CutGraph graph = cut_graph(arena, problem->node_count, problem->edge_count);
    for (uint32_t i = 0; i < problem->node_count; i++) {
        cut_charge_inside(&graph, i, problem->inside[i]);
        cut_charge_outside(&graph, i, problem->outside[i]);
    }
    for (const Edge *edge = problem->edges; edge < problem->edges + problem->edge_count; edge++)
        cut_connect(&graph, edge->from, edge->to, edge->forward, edge->backward);
    int64_t budget = INT32_MAX;
    bool is_solved = cut_solve(&graph, CUT_NO_LIMIT, &budget);
    assert(is_solved);

    uint32_t found = 0;
    for (uint32_t i = 0; i < problem->node_count; i++)
        found |= (uint32_t)graph.nodes[i].is_inside << i;
    assert(cost_of(problem, found) == graph.cost);
    for (uint32_t other = 0; other < 1U << problem->node_count; other++) {
        CutCost cost = cost_of(problem, other);
        assert(cost > graph.cost || (cost == graph.cost && (other & found) == found));
    }
}

int main(void) {
    Context context;
    Options options = default_options();
    context_init(&context, &options, NULL, NULL);
    uint64_t state = 1;
    for (int i = 0; i < GRAPHS; i++) {
        Problem problem = random_problem(&state);
        check(&problem, &context.scratch);
        arena_release_all(&context.scratch);
    }
    context_free(&context);
    return 0;
}
