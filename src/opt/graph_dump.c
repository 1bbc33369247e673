#include "opt/graph_dump.h"

#include "ir/text.h"
#include "support/names.h"

static void print_block_summary(Optimizer *optimizer, Buffer *out, Block block) {
    const IrFunction *function = optimizer->function;
    const IrLoop *loop = opt_loops(optimizer)->innermost[block];
    buffer_format(out, "; b%u at line %u runs %.3g times a call", block,
                  opt_line_of(optimizer, ir_first_after_phis(function, block)),
                  (double)opt_frequencies(optimizer)[block]);
    if (loop)
        buffer_format(out, ", in the loop at b%u (depth %u)", loop->header, loop->depth);
    const IrEdgeVec *edges = &ir_block(function, block)->successors;
    VEC_EACH (const IrEdge, edge, *edges)
        buffer_format(out, "%s b%u (%.0f%%)", edge == edges->items ? "; leads to" : ",", edge->block,
                      (double)edge->probability * 100);
    buffer_add_byte(out, '\n');
}

void print_graph(Optimizer *optimizer, Buffer *out) {
    IrOrder order = opt_loops(optimizer)->order;
    buffer_format(out, "; the graph of %s\n", optimizer->function->symbol->name->text);
    for (uint32_t i = 0; i < order.count; i++)
        print_block_summary(optimizer, out, order.blocks[i]);
    ir_print_function(out, optimizer->function);
}
