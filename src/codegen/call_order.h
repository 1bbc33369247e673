// The order in which functions are generated.
#pragma once

#include "ir/module.h"

bool is_emitted_function(const IrSymbol *symbol);
// The functions to emit. An optimized one follows those that it mentions, cycles aside, so that its calls can rely on
// their summaries. Otherwise they are in the source's order.
IrSymbolVec order_functions(const IrModule *module, Arena *arena);
