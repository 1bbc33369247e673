// A function's control-flow graph as the source has it, for warnings. Its blocks hold no code, only which variables
// they assign; the places that a warning may concern are listed beside it.
#pragma once

#include "front/internal.h"

// One bit for each tracked variable: the first 64 that have no initializer and whose address is not taken.
typedef uint64_t VariableSet;

typedef struct {
    VariableSet assigns;
    uint32_t successor_count;
    bool may_not_return; // It calls a function of this unit, which might turn out never to return.
    bool guard_truth;
    const Expr *guard; // If not null, the block is entered only when this condition has `guard_truth`.
} FlowBlock;

typedef struct {
    uint32_t from, to;
    // Past a switch with no default, or an `else if` with no `else`: the program may know that some case applies.
    bool is_doubtful;
} FlowEdge;

// An lvalue whose value is read, and the tree of operators that it is an operand of.
typedef struct {
    const Expr *operand, *whole;
} FlowUse;

// A variable is read before its block assigns it.
typedef struct {
    uint32_t block;
    VariableSet variable;
    const Expr *name;
    FlowUse use;
    bool is_conditional;
} FlowRead;

// The end of a block runs into a case label.
typedef struct {
    uint32_t block;
    Location statement, label;
} FlowFall;

// An element is read or written whose constant index is outside its array.
typedef struct {
    uint32_t block;
    const Expr *element;
    FlowUse use;           // Has no operand if the element is written.
    const bool *is_needed; // Whether anything comes of the access. Known once the graph is built.
} FlowOverrun;

typedef struct {
    VEC(FlowBlock) blocks; // The entry is the first.
    VEC(FlowEdge) edges;   // In the order of the source, so most lead forward.
    VEC(FlowRead) reads;
    VEC(FlowFall) falls;
    VEC(FlowOverrun) overruns; // Not those behind a condition that an optimizer might decide.
    uint32_t end;              // The block at the closing brace.
    uint32_t returns;          // The block that return statements lead to.
} FlowGraph;

FlowGraph build_flow_graph(Context *context, Arena *arena, const Function *function);
