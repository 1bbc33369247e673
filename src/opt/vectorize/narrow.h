// Turns a lane graph that says what C computes into one that says how vectors best compute it.
#pragma once

#include "opt/vectorize/graph.h"

// The node, computed in lanes as narrow as pays, and then converted to the type. That is the node's own, a narrower
// integer, or for a mask any integer.
Node *narrow_to(Graph *graph, Node *node, IrType type);

static inline Node *narrowed(Graph *graph, Node *node) {
    return narrow_to(graph, node, node->type);
}

// The size of the lanes in which an integer's whole value is best computed.
unsigned natural_size(Graph *graph, Node *node);
// The narrowest lanes, of at least `least` bytes, that hold both integers as signed or both as unsigned numbers, and
// that spare at least one of them being truncated.
unsigned joint_size(Graph *graph, Node *a, Node *b, unsigned least);

// In idioms.c: an equal node that vectors compute with less, in terms of the node's operands; or null.
Node *find_idiom(Graph *graph, Node *node);
// If the node clamps a value to the range of a narrower type, the same by saturating conversions; or null.
Node *find_saturation(Graph *graph, Node *node, IrType type);
// The same product, if there is a cheaper way than multiplying lanes of this type; or null.
Node *find_cheaper_product(Graph *graph, Node *product, IrType type);
// In division.c, for a division or remainder by a constant; null if it has to stay one.
Node *expand_lane_division(Graph *graph, Node *node);
