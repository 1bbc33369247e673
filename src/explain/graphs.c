// Has Graphviz place the blocks of each graph. It is given nothing but numbers; the page does the drawing.
#include "explain/explanation.h"

// Graphviz's time grows steeply, and a larger graph could not be read anyway.
enum { MOST_DRAWN_EDGES = 200 };

typedef VEC(Graph *) GraphVec;

static GraphVec drawn_graphs(const Explanation *explanation) {
    GraphVec graphs = {0};
    VEC_EACH (ExplainedFunction *const, function, explanation->functions)
        for (unsigned level = 0; level < explanation->level_count; level++)
            VEC_EACH (Body *const, body, (*function)->bodies[level])
                if ((*body)->graph.nodes.count && (*body)->graph.edges.count <= MOST_DRAWN_EDGES)
                    VEC_PUSH(&explanation->context->arena, graphs, &(*body)->graph);
    return graphs;
}

// Loop 0 is the whole function.
static void write_loop(const Graph *graph, uint32_t loop, Buffer *out) {
    VEC_EACH (const GraphNode, node, graph->nodes)
        if (node->loop == loop)
            buffer_format(out, "%u;", node->block);
    for (uint32_t inner = 1; inner <= graph->loop_parents.count; inner++) {
        if (graph->loop_parents.items[inner - 1] != loop)
            continue;
        buffer_format(out, "subgraph cluster%u {margin=14;", inner);
        write_loop(graph, inner, out);
        buffer_add_string(out, "}");
    }
}

void write_graphs(const Explanation *explanation, Buffer *out) {
    GraphVec graphs = drawn_graphs(explanation);
    VEC_EACH (Graph *, graph, graphs) {
        buffer_add_string(
            out,
            "digraph {nslimit=4; ranksep=0.35; node [shape=box, fixedsize=true, width=1.4, height=0.5, label=\"\"];");
        write_loop(*graph, 0, out);
        VEC_EACH (const GraphEdge, edge, (*graph)->edges)
            buffer_format(out, "%u->%u [weight=%d];", edge->block, edge->successor, edge->frequency >= 1 ? 4 : 1);
        buffer_add_string(out, "}\n");
    }
}

void take_layouts(Explanation *explanation, const char *layouts) {
    static const char last_line[] = "stop\n";
    GraphVec graphs = drawn_graphs(explanation);
    VEC_EACH (Graph *, graph, graphs) {
        const char *end = strstr(layouts, last_line);
        if (!end)
            return;
        (*graph)->layout = arena_string(&explanation->context->arena, layouts, (size_t)(end - layouts));
        layouts = end + strlen(last_line);
    }
}
