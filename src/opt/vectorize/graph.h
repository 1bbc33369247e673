// The lane graph: what the vectorizers compute, before it is known how many lanes or registers that takes.
//
// A node stands for one value in each lane: of successive iterations in a loop, or of neighbouring statements in
// straight code. It has no place, no branch and no effect, so it can be rewritten freely, and thrown away at no cost if
// vectors turn out not to pay. Equal nodes are one node.
//
// A comparison gives a mask: an integer that is 0 or -1, and that changes width like any other.
#pragma once

#include "ir/range.h"
#include "ir/vector.h"
#include "opt/optimizer.h"
#include "target/vector_costs.h"

// A node's operation is a lanewise IrOp, one of these, or one of the IR's that here has no operands: IR_CONST is the
// integer `aux`, IR_SPLAT the scalar Value `aux`, and IR_LOAD whatever the vectorizer knows by that number.
enum {
    NODE_COUNTER = IR_OP_COUNT, // The loop's variable `aux`, which steps evenly. It can be had at any width.
    NODE_CARRIED,               // Another variable of the loop, as the iteration before has left it.
    NODE_SCALARS,               // The list of scalars `aux`, one for each lane.
    NODE_CONSTANTS,             // The same, of what does not change. It too can be had at any width.
    NODE_FIELD_LOAD,            // In a rerolled loop, the loads `aux`, which take turns.
    NODE_PERMUTATION,   // The lanes of one register, in the order of the digits of `aux`, in base MOST_PERMUTED.
    NODE_SHORT_PRODUCT, // Of the low halves, as signed numbers. The high half of one operand is zero.
};

enum { MOST_PERMUTED = 16 };

typedef struct Node Node;

struct Node {
    uint16_t op;
    IrType type;     // Of one lane.
    bool is_uniform; // All lanes are the same, and a loop does not change them.
    uint16_t flags;  // IR_SIGNALS or IR_NO_SIGNED_WRAP.
    int64_t aux;
    Node *arg[3];     // The count of a shift is a uniform IR_I32, or else has the node's type.
    Range range;      // Of an integer. It rests on no flag, so it holds in lanes that are computed in vain too.
    uint32_t carried; // A bit for each NODE_CARRIED that it depends on.
    uint32_t id;
    Node *next_alike; // In the graph's table.

    // What narrow.c has found.
    Node *idiom;
    Node *narrowed[4]; // By the log2 of the size.
    uint8_t least_size, natural_size;

    // What the latest emitter has made of it.
    uint32_t emission;
    Value scalar;
    Value *parts;
};

typedef struct {
    IrFunction *function;
    Arena *arena;
    unsigned register_size;
    Map table;
    uint32_t node_count, emissions;
} Graph;

static inline Graph new_graph(IrFunction *function, Arena *arena) {
    return (Graph){function, arena, .register_size = ir_vector_register_size(function)};
}

// The element that holds a scalar of the type; IR_VOID if vectors hold none.
IrType lane_type(IrType scalar);
// What the operation costs on a full register of these elements, if the target has it; else 0.
unsigned native_lane_cost(const Graph *graph, IrOp op, IrType result, IrType operand, uint32_t aux);

// The node as it is described, by `op`, `type`, `flags`, `aux` and `arg`, unless it is a constant.
Node *make_node(Graph *graph, Node model);
Node *node_leaf(Graph *graph, unsigned op, IrType type, uint32_t index);
Node *node_int(Graph *graph, IrType type, int64_t number);
// A value that is the same for all lanes.
Node *node_of_scalar(Graph *graph, Value value);

// These simplify what they can.
Node *node_unary(Graph *graph, IrOp op, Node *a);
Node *node_binary(Graph *graph, IrOp op, Node *a, Node *b);
Node *node_binary_int(Graph *graph, IrOp op, Node *a, int64_t b);
Node *node_resize(Graph *graph, IrType type, Node *a, bool is_signed);
Node *node_bitcast(Graph *graph, IrType type, Node *a);
Node *node_mask(Graph *graph, IrCondition condition, Node *a, Node *b);
// The mask of the lanes that are not 0.
Node *node_test(Graph *graph, Node *truth);
// The mask whose negation the node is, if it plainly is one; or null.
Node *mask_of_truth(Graph *graph, Node *truth);
// In choices.c. The mask may be of any width.
Node *node_blend(Graph *graph, Node *mask, Node *if_set, Node *if_clear);

// Whether node_of_instr takes the instruction.
bool has_lanewise_form(const IrFunction *function, const IrInstr *instr);
Node *node_of_instr(Graph *graph, const IrInstr *instr, Node **operands);
// About how many machine instructions the scalar takes, in the units of ir_vector_cost.
unsigned scalar_cost(const IrFunction *function, const IrInstr *instr);

static inline unsigned node_size(const Node *node) {
    return ir_type_size(node->type);
}

static inline bool node_is_int(const Node *node, int64_t number) {
    return node->op == IR_CONST && node->aux == number;
}

static inline bool node_is_extension(const Node *node) {
    return node->op == IR_ZEXT || node->op == IR_SEXT;
}

static inline bool node_is_mask(const Node *node) {
    return ir_is_integer(node->type) && node->range.least >= -1 && node->range.greatest <= 0;
}

// Whether extending the low `size` bytes in this way gives the whole value.
static inline bool node_fits(const Node *node, unsigned size, bool is_signed) {
    return is_signed ? fits_signed(node->range.least, 8 * size) && fits_signed(node->range.greatest, 8 * size)
                     : node->range.unsigned_greatest <= low_mask(8 * size);
}

static inline bool is_extreme_op(unsigned op) {
    return op >= IR_SMIN && op <= IR_UMAX;
}

static inline IrOp extreme_op(bool is_greatest, bool is_signed) {
    return is_signed ? (is_greatest ? IR_SMAX : IR_SMIN) : (is_greatest ? IR_UMAX : IR_UMIN);
}

static inline bool is_greatest_op(unsigned op) {
    return op == IR_SMAX || op == IR_UMAX;
}

static inline bool is_signed_extreme(unsigned op) {
    return op == IR_SMIN || op == IR_SMAX;
}
