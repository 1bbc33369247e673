// Which symbols a definition mentions, and which can be reached from outside the unit.
#pragma once

#include "opt/optimizer.h"
#include "support/bitset.h"

// Appends a symbol once for each mention in the definition's code or data.
void collect_references(const IrSymbol *symbol, Arena *arena, IrSymbolVec *found);
// Adds `change` to the count of each symbol that the definition mentions.
void count_references(Optimizer *optimizer, const IrSymbol *symbol, int change);

// Whether code that hone cannot see may use the symbol.
bool is_exposed(const IrSymbol *symbol);

// Whether the module holds every use of the symbol, and under this name.
static inline bool is_closed(const IrSymbol *symbol) {
    return symbol->is_live && symbol->is_defined && symbol->linkage == IR_INTERNAL && !symbol->is_kept &&
           !symbol->alias && !symbol->is_aliased && !symbol->is_block_function;
}

// The symbols that live data or the start-up tables mention; and with them those that code does other than call.
Bitset find_addresses_in_data(Optimizer *optimizer);
Bitset find_addressed_symbols(Optimizer *optimizer);

typedef void VisitFunction(Optimizer *optimizer, IrFunction *function);

// Sets `is_live` on the symbols that the exposed ones lead to, and clears it on the rest. Each live function is visited
// before its references are followed, so what a visit removes keeps nothing alive. `visit` may be null.
void mark_live_symbols(Optimizer *optimizer, VisitFunction *visit);
// The live functions, each after those that it mentions, unless they are in a cycle.
IrSymbolVec order_bottom_up(const IrModule *module, Arena *result);
void visit_bottom_up(Optimizer *optimizer, VisitFunction *visit);

static inline IrFunction *body_of(const IrSymbol *symbol) {
    return symbol->kind == IR_FUNCTION ? symbol->function : NULL;
}

// Whether callers may rely on what the function's body here does and does not do.
static inline bool body_speaks_for(const IrSymbol *symbol) {
    return body_of(symbol) && symbol->linkage != IR_INLINE_ONLY && !symbol->is_kept &&
           !symbol->function->calls_returns_twice && ir_definition_is_final(symbol->function->module, symbol);
}
