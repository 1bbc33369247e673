// The optimizer's entry: runs the passes that the options ask for.
#pragma once

#include "ir/module.h"
#include "support/options.h"

// At every level, what it leaves for the back end has `is_live` set on the symbols to emit or refer to, and has no
// unreachable blocks, forwards, IR_SWITCH, IR_IS_CONSTANT, IR_OBJECT_SIZE or IR_VARIADIC_COUNT. At -O0 it may hold
// values that nothing uses. If the options list passes, it runs just those.
void optimize_module(IrModule *module);
// Does only the work that needs no other unit. Sets `is_live`, and leaves no IR_INLINE_ONLY definition.
void optimize_for_storing(IrModule *module);

struct Optimizer;
// For a pass over the module that has changed a function: makes it as the early stage leaves it.
void simplify_function(struct Optimizer *optimizer, IrFunction *function);

// The passes' names, for -fno-PASS, -fdump-ir= and --help=optimizers. Null past the last.
const char *pass_name(unsigned index);
bool pass_is_enabled(const Options *options, unsigned index);
