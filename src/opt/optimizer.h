// What a pass is given: the function in hand, analyses of it, and ways to say what it does.
//
// A pass is `bool run(Optimizer *)`, and returns whether it changed anything. It finds the function with no forwards
// and no unreachable blocks, and may leave both, and unused values: the pipeline cleans up.
#pragma once

#include "ir/builder.h"
#include "ir/debug.h"
#include "ir/edit.h"
#include "ir/frequency.h"
#include "support/context.h"

// What is known of a symbol across the unit.
typedef struct {
    int32_t references; // From live code and data: an estimate, good for heuristics only.
    uint32_t size;      // Of a function's body: the sum of its instr_costs.
    uint64_t frame_size;
    uint64_t deciding_params;    // A bit for each parameter that a branch, a divisor or a callee depends on directly.
    uint64_t used_params;        // Likewise, for those that it uses at all. The last bit stands for the rest too.
    IrInstr result;              // The constant or address that it always returns, or an IR_NOP.
    const char *inline_obstacle; // Null if there is none.
    uint8_t library_function;    // One more than its row in library_calls.c, once looked up.
    bool is_summarized;          // Its body is simplified, and the fields above describe it.
    bool awaits_immediate;       // It has an intrinsic that cannot be selected until an operand becomes constant.
    bool is_reducible;
    bool is_leaf; // It makes no call but on its way out of the program, or an unlikely one.
} SymbolFacts;

typedef struct Optimizer {
    Context *context;
    IrModule *module;
    IrFunction *function;
    Arena *scratch; // Released when the pass ends.
    VEC(SymbolFacts) facts;
    uint32_t transformations;   // For -fopt-bisect.
    bool is_final;              // The function will not be inlined any more, so what is unknown now stays so.
    bool is_before_link;        // Inline definitions are about to be dropped; all other inlining waits for the link.
    bool has_mandatory_inlines; // The module defines an always_inline function.

    // Analyses of the graph, kept while it does not change.
    Arena analyses;
    uint32_t analysed_version;
    IrOrder order; // Empty until it is asked for.
    const IrDominators *dominators;
    const IrLoops *loops;
    const float *frequencies;
} Optimizer;

// For the graph as it is now. The results stay readable until the pass ends, even if it changes the graph.
IrOrder opt_order(Optimizer *optimizer);
const IrDominators *opt_dominators(Optimizer *optimizer);
const IrLoops *opt_loops(Optimizer *optimizer);
// By block. Also sets the edges' probabilities.
const float *opt_frequencies(Optimizer *optimizer);
// For the pipeline, between passes: frees the analyses if they are stale, or in any case.
void opt_drop_analyses(Optimizer *optimizer, bool even_if_fresh);

// Good until a symbol is added.
SymbolFacts *opt_facts(Optimizer *optimizer, const IrSymbol *symbol);

// Ask just before an optional transformation: -fopt-bisect counts these, and says no past its limit.
bool opt_may_transform(Optimizer *optimizer);

static inline bool opt_wants_remarks(const Optimizer *optimizer, RemarkKind kind) {
    return optimizer->context->options.remarks & kind;
}

// For -fopt-info: says what was done or declined at the instruction's line, in words that a C programmer can act on.
void opt_remark(Optimizer *optimizer, RemarkKind kind, Value at, const char *format, ...) PRINTF_LIKE(4, 5);
// Says what was done with a whole function or object, at its definition.
void opt_remark_on(Optimizer *optimizer, const IrSymbol *symbol, const char *format, ...) PRINTF_LIKE(3, 4);
// The instruction's line in the source, for remarks that mention a second place.
uint32_t opt_line_of(Optimizer *optimizer, Value value);

static inline bool opt_for_size(const Optimizer *optimizer) {
    return optimizer->function->options.goal == GOAL_SIZE || (optimizer->function->symbol->traits & IR_COLD);
}

// Roughly how many machine instructions it becomes.
uint32_t instr_cost(const IrFunction *function, const IrInstr *instr);
uint32_t block_cost(const IrFunction *function, Block block);
// Whether it may run where the program would not have run it: it is pure and cannot trap.
bool may_speculate(const IrFunction *function, const IrInstr *instr);
