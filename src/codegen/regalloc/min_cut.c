// A cheapest cut is a greatest flow, from the nodes with an excess to those with a deficit. Each round finds every
// node's distance from a deficit, and then lets the excesses run downhill, the farthest first, so that they travel
// together. What can reach no deficit any more is inside. A control-flow graph takes a handful of rounds.
#include "codegen/regalloc/min_cut.h"

CutGraph cut_graph(Arena *arena, uint32_t node_count, uint32_t most_edges) {
    CutGraph graph = {arena, NEW_ARRAY(arena, CutNode, node_count), .node_count = node_count, .arc_count = 2};
    graph.arcs = NEW_UNSET_ARRAY(arena, CutArc, 2 * (size_t)most_edges + 2);
    return graph;
}

// Lists the nodes that can reach a deficit, nearest first, and returns how many. It stops at the last one with an
// excess.
static uint32_t measure_distances(CutGraph *graph, uint32_t *queue) {
    CutNode *nodes = graph->nodes;
    const CutArc *arcs = graph->arcs;
    uint32_t count = 0;
    uint32_t sources = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        nodes[node].distance = nodes[node].excess < 0;
        sources += nodes[node].excess > 0;
        queue[count] = node;
        count += nodes[node].excess < 0;
    }
    uint32_t needed = 0;
    for (uint32_t i = 0; i < count && sources; i++) {
        const CutNode *node = &nodes[queue[i]];
        for (uint32_t arc = node->first_arc; arc; arc = arcs[arc].next) {
            CutNode *upstream = &nodes[arcs[arc].to];
            if (upstream->distance || !arcs[arc ^ 1].room)
                continue;
            upstream->distance = node->distance + 1;
            queue[count++] = arcs[arc].to;
            if (upstream->excess > 0) {
                sources--;
                needed = count;
            }
        }
    }
    return needed;
}

static void push_downhill(CutGraph *graph, CutNode *node) {
    CutArc *arcs = graph->arcs;
    for (uint32_t arc = node->first_arc; arc && node->excess > 0; arc = arcs[arc].next) {
        CutNode *next = &graph->nodes[arcs[arc].to];
        if (!next->distance || next->distance >= node->distance)
            continue;
        CutCost flow = MIN(node->excess, arcs[arc].room);
        graph->cost += MIN(flow, MAX(-next->excess, 0));
        arcs[arc].room -= flow;
        arcs[arc ^ 1].room += flow;
        node->excess -= flow;
        next->excess += flow;
    }
}

static void mark_inside(CutGraph *graph, uint32_t *stack) {
    const CutArc *arcs = graph->arcs;
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        graph->nodes[node].is_inside = graph->nodes[node].excess > 0;
        if (graph->nodes[node].is_inside)
            stack[count++] = node;
    }
    while (count) {
        for (uint32_t arc = graph->nodes[stack[--count]].first_arc; arc; arc = arcs[arc].next) {
            if (!arcs[arc].room || graph->nodes[arcs[arc].to].is_inside)
                continue;
            graph->nodes[arcs[arc].to].is_inside = true;
            stack[count++] = arcs[arc].to;
        }
    }
}

bool cut_solve(CutGraph *graph, CutCost limit, int64_t *budget) {
    uint32_t *queue = NEW_UNSET_ARRAY(graph->arena, uint32_t, graph->node_count);
    for (uint32_t count; (count = measure_distances(graph, queue));) {
        *budget -= graph->node_count;
        if (*budget < 0 || graph->cost >= limit)
            return false;
        while (count--)
            push_downhill(graph, &graph->nodes[queue[count]]);
    }
    mark_inside(graph, queue);
    return graph->cost < limit;
}
