// Minimum cuts. Several of the allocator's choices have one shape: put each node on the inside or the outside, where
// nodes have a cost for being on one side, and edges a cost for leading from the inside out. That is solved exactly.
#pragma once

#include "support/arena.h"

typedef int64_t CutCost;
#define CUT_NO_LIMIT INT64_MAX

typedef struct {
    CutCost excess; // Its cost on the outside, less that on the inside.
    uint32_t first_arc;
    uint32_t distance; // From a deficit, plus one; 0 if unknown.
    bool is_inside;
} CutNode;

// Arcs come in pairs: arc ^ 1 is the reverse. The first pair is unused.
typedef struct {
    CutCost room;
    uint32_t to, next;
} CutArc;

typedef struct {
    Arena *arena;
    CutNode *nodes;
    CutArc *arcs;
    uint32_t node_count, arc_count;
    CutCost cost; // After `cut_solve`, that of the cut.
} CutGraph;

static inline CutCost cut_cost(float weight) {
    enum { SCALE = 1 << 12 };
    return (CutCost)(MIN(weight, 1e8F) * SCALE) + 1;
}

CutGraph cut_graph(Arena *arena, uint32_t node_count, uint32_t most_edges);

static inline void cut_charge_inside(CutGraph *graph, uint32_t node, CutCost cost) {
    CutCost *excess = &graph->nodes[node].excess;
    graph->cost += MIN(cost, MAX(*excess, 0));
    *excess -= cost;
}

static inline void cut_charge_outside(CutGraph *graph, uint32_t node, CutCost cost) {
    CutCost *excess = &graph->nodes[node].excess;
    graph->cost += MIN(cost, MAX(-*excess, 0));
    *excess += cost;
}

// `forward` is paid if only `from` is inside, `backward` if only `to` is.
static inline void cut_connect(CutGraph *graph, uint32_t from, uint32_t to, CutCost forward, CutCost backward) {
    uint32_t arc = graph->arc_count;
    graph->arc_count += 2;
    graph->arcs[arc] = (CutArc){forward, to, graph->nodes[from].first_arc};
    graph->nodes[from].first_arc = arc;
    graph->arcs[arc + 1] = (CutArc){backward, from, graph->nodes[to].first_arc};
    graph->nodes[to].first_arc = arc + 1;
}

// Sets `is_inside` for as few nodes as a cheapest cut allows. Gives up if that costs `limit` or more, or if it uses
// up the budget of steps.
bool cut_solve(CutGraph *graph, CutCost limit, int64_t *budget);
