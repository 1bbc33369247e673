// What the back end has found out about one function for a debugger: which code belongs to each scope, where each
// variable is at each instruction, and what each call passes.
#pragma once

#include "ir/debug.h"
#include "object/code.h"

// `less` bytes before a label: one, to stand inside the call that ends there.
typedef struct {
    Label label;
    uint32_t less;
} CodePoint;

typedef struct {
    CodePoint from, to;
} CodeRange;

typedef VEC(CodeRange) CodeRangeVec;

// One operation of a DWARF expression, in the most general form; the writer picks the shortest.
typedef struct {
    uint8_t code;       // A DW_OP. One of 0 holds the upper half of a DW_OP_implicit_value before it.
    uint8_t reg;        // As the back end numbers it,
    uint16_t dwarf_reg; // and as DWARF does.
    uint32_t index;     // A symbol's for DW_OP_addr; the size for DW_OP_implicit_value.
    int64_t number;
} PlaceOp;

// Some of the function's `ops`. It is empty if the value is not to be had.
typedef struct {
    uint32_t first, count;
} PlaceExpression;

typedef struct {
    CodeRange code;
    PlaceExpression place;
} PlaceRange;

// Lists are linked by one more than an index.
typedef struct {
    VEC(PlaceRange) ranges; // Outside the variable's scope they mean nothing.
    bool is_everywhere;     // Its one range covers its whole scope.
    uint32_t next;          // In that scope.
} VariablePlaces;

typedef struct {
    uint16_t dwarf_reg;
    PlaceExpression value; // Good even after the callee has changed all that it may.
} PassedValue;

typedef struct {
    Label return_address;
    bool is_tail_call;
    const IrSymbol *callee; // Or else:
    PlaceExpression target;
    VEC(PassedValue) arguments;
} CallDescription;

typedef struct {
    CodeRangeVec ranges; // The first starts where the scope is entered. None if no code is left of it.
    uint32_t first_child, next;
    uint32_t first_variable;
} ScopeCode;

// `scopes` and `variables` run parallel to those of `tables`.
typedef struct FunctionDebug {
    const IrDebug *tables;
    ScopeCode *scopes;
    VariablePlaces *variables;
    VEC(CallDescription) calls;
    VEC(PlaceOp) ops;
    bool has_all_calls;
} FunctionDebug;

// A row of the line table.
typedef struct {
    Location location;
    DebugEntryIndex scope; // The function or block that it lies in.
    bool is_statement;     // A debugger may stop there.
    bool ends_prologue;
} SourceRow;
