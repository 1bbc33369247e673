// Reductions: many values joined into one by an operation whose order does not matter.
#pragma once

#include "opt/vectorize/emit.h"

// Lanes that are joined in one vector, which may have fewer lanes and other elements than they.
typedef struct {
    IrOp op;                    // Joins them. For floats, IR_SMIN and IR_SMAX stand for the least and the greatest.
    Node *a, *b;                // Narrowed. There is a `b` if there is a `gather`.
    IrOp gather;                // IR_SDOT, IR_UDOT or IR_USAD, of a and b; or IR_NOP.
    IrType gathered_type, type; // The elements that `gather` gives, and those that are joined.
    bool is_signed;             // How one becomes the other, and the joined lane the reduction's type.
    bool is_negated;
} Tally;

enum { MOST_TALLIES = 6 };

// result = start op tally op tally ...; or, with a `choice`: result = any lane of the tally ? choice : start.
typedef struct {
    IrOp op;
    IrType type;
    Node *choice;
    Tally tallies[MOST_TALLIES];
    unsigned tally_count;
} Reduction;

// What changes nothing when it is joined. For floats, a bitwise operation's is +0.
Node *identity_node(Graph *graph, IrOp op, IrType type);
// Whether `next` is the NODE_CARRIED `variable` joined with what does not depend on it. Gives that term.
// If it fails only as floats must keep their order, the reduction's `op` is set all the same.
Node *find_reduction(Graph *graph, Node *variable, Node *next, Reduction *reduction);
// Fills in the tallies of a reduction whose `op` and `type` are set.
void plan_tallies(Graph *graph, Reduction *reduction, Node *term);

// All of the emitter's lanes, joined into one vector.
Value emit_tally(Emitter *emitter, const Tally *tally);
Value emit_join(Emitter *emitter, IrOp op, Value a, Value b);
// The vector that changes nothing when it is joined.
Value emit_identity(Emitter *emitter, IrOp op, IrType type);
// From the scalar `start`, which may be absent, and a vector for each tally.
Value emit_result(Emitter *emitter, const Reduction *reduction, Value start, const Value *vectors);
