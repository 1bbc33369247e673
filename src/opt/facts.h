// What is known of integers and pointers at one place, from the branches that lead to it. A walk down the dominator
// tree adds facts as it enters a block, and takes them back as it leaves.
//
// Facts are ranges of single values, and the possible outcomes of comparing two. Nothing is computed until it is asked
// for: a value's range is then found from its operands', a few steps deep.
#pragma once

#include "ir/range.h"
#include "opt/optimizer.h"

typedef struct {
    uint64_t key; // A value, or the pair_key of two.
    uint32_t old;
    bool is_substitute;
} FactUndo;

typedef struct {
    IrFunction *function;
    Arena *arena;
    const IrDominators *tree;
    uint32_t value_count;
    uint32_t *range_index; // By value: its entry in `ranges`, or 0.
    VEC(Range) ranges;
    Value *substitutes; // By phi: see facts_follow_edge.
    Map excluded;       // By pair: the outcomes ruled out, signed in the low three bits and unsigned in the next.
    VEC(FactUndo) undo;
} Facts;

typedef enum { IS_FALSE, IS_TRUE, IS_UNKNOWN } Verdict;

// Calls `visit` for each block, with the facts that hold at its start. The visitor may add more, and must keep the
// graph.
typedef void VisitWithFacts(void *client, Facts *facts, Block block);
void walk_with_facts(Optimizer *optimizer, VisitWithFacts *visit, void *client);

static inline uint32_t facts_mark(const Facts *facts) {
    return facts->undo.count;
}

void facts_retract(Facts *facts, uint32_t mark);
// Adds what taking this successor says of the terminator's operand.
void facts_take_edge(Facts *facts, Block block, uint32_t successor);
// Makes the phis of the edge's target stand for their operands on it. The target must not dominate the edge.
void facts_follow_edge(Facts *facts, IrEdge edge);
// Adds what running the instruction says: a pointer that has been used is not null.
void facts_pass_instr(Facts *facts, const IrInstr *instr);
// Holds wherever the value is used, so it is never taken back.
void facts_set_range(Facts *facts, Value value, Range range);

// The value has a word type.
Range facts_range(Facts *facts, Value value);
Verdict facts_decide(Facts *facts, Value truth);
// Whether the block's branch or switch is sure to take one successor.
bool facts_decide_successor(Facts *facts, Block block, uint32_t *successor);
