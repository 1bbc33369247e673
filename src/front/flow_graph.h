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
} FlowBlock;

typedef struct {
    uint32_t from, to;
    // Past a switch with no default, or an `else if` with no `else`: the program may know that some case applies.
    bool is_doubtful;
} FlowEdge;

// A variable is read before its block assigns it.
typedef struct {
    uint32_t block;
    VariableSet variable;
    const Expr *name;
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
