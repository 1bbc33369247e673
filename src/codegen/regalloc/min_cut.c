// A cheapest cut is a greatest flow. Each node with an excess sends it, by breadth-first search, to the nearest nodes
// with a deficit. When a search finds none, all that it reached is inside for good, and no later search enters there.
// In a control-flow graph the searches are short, so the time is close to linear.
#include "codegen/regalloc/min_cut.h"

CutGraph cut_graph(Arena *arena, uint32_t node_count) {
    CutGraph graph = {arena, NEW_ARRAY(arena, CutNode, node_count), .node_count = node_count};
    VEC_RESERVE(arena, graph.arcs, 3 * (size_t)node_count + 2);
    graph.arcs.count = 2;
    return graph;
}

void cut_charge_inside(CutGraph *graph, uint32_t node, CutCost cost) {
    CutCost *excess = &graph->nodes[node].excess;
    graph->cost += MIN(cost, MAX(*excess, 0));
    *excess = MAX(*excess - cost, -CUT_FORBIDDEN);
}

void cut_charge_outside(CutGraph *graph, uint32_t node, CutCost cost) {
    CutCost *excess = &graph->nodes[node].excess;
    graph->cost += MIN(cost, MAX(-*excess, 0));
    *excess += cost;
}

static void add_arc(CutGraph *graph, uint32_t from, uint32_t to, CutCost room) {
    VEC_PUSH(graph->arena, graph->arcs, (CutArc){room, to, graph->nodes[from].first_arc});
    graph->nodes[from].first_arc = graph->arcs.count - 1;
}

void cut_connect(CutGraph *graph, uint32_t from, uint32_t to, CutCost forward, CutCost backward) {
    add_arc(graph, from, to, forward);
    add_arc(graph, to, from, backward);
}

// Sends what it can along the search's path from `source` to `sink`. Returns the length of the path.
static uint32_t augment(CutGraph *graph, uint32_t source, uint32_t sink) {
    CutNode *nodes = graph->nodes;
    CutArc *arcs = graph->arcs.items;
    CutCost flow = MIN(nodes[source].excess, -nodes[sink].excess);
    uint32_t length = 0;
    for (uint32_t node = sink; node != source && flow; node = arcs[nodes[node].arc_taken ^ 1].to, length++)
        flow = MIN(flow, arcs[nodes[node].arc_taken].room);
    for (uint32_t node = sink; node != source && flow; node = arcs[nodes[node].arc_taken ^ 1].to) {
        arcs[nodes[node].arc_taken].room -= flow;
        arcs[nodes[node].arc_taken ^ 1].room += flow;
    }
    nodes[source].excess -= flow;
    nodes[sink].excess += flow;
    graph->cost += flow;
    return length;
}

// Returns the steps that it took.
static uint64_t search_from(CutGraph *graph, uint32_t source, uint32_t search, uint32_t *queue) {
    CutNode *nodes = graph->nodes;
    CutCost excess = nodes[source].excess;
    uint64_t steps = 0;
    uint32_t count = 0;
    queue[count++] = source;
    nodes[source].search = search;
    for (uint32_t i = 0; i < count && nodes[source].excess > 0; i++) {
        uint32_t node = queue[i];
        if (nodes[node].excess < 0) {
            steps += augment(graph, source, node);
            // If it still wants more, the path to it is full, and so leads nowhere.
            if (nodes[node].excess < 0)
                continue;
        }
        for (uint32_t arc = nodes[node].first_arc; arc; arc = graph->arcs.items[arc].next, steps++) {
            CutNode *next = &nodes[graph->arcs.items[arc].to];
            if (graph->arcs.items[arc].room && next->search != search && !next->is_inside) {
                next->search = search;
                next->arc_taken = arc;
                queue[count++] = graph->arcs.items[arc].to;
            }
        }
    }
    if (nodes[source].excess == excess)
        for (uint32_t i = 0; i < count; i++)
            nodes[queue[i]].is_inside = true;
    return steps;
}

bool cut_solve(CutGraph *graph, int64_t *budget) {
    uint32_t *queue = NEW_UNSET_ARRAY(graph->arena, uint32_t, graph->node_count);
    uint32_t searches = 0;
    *budget -= graph->node_count;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        while (graph->nodes[node].excess > 0 && !graph->nodes[node].is_inside) {
            if (*budget < 0)
                return false;
            *budget -= (int64_t)search_from(graph, node, ++searches, queue);
        }
    }
    return true;
}
