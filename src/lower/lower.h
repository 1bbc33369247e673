// Lowering's entry point: from tokens, by way of the typed tree, to a module of IR.
#pragma once

#include "front/parser.h"
#include "ir/module.h"

typedef struct Lowering Lowering;

// Parses the unit and lowers each definition as it ends. The module is of use only if no error was reported.
Lowering *lower_unit(Context *context, Preprocessor *preprocessor);
IrModule *lowered_module(const Lowering *lowering);
// After optimization: reports the calls that remain of functions with the attribute `error` or `warning`.
void report_forbidden_calls(Lowering *lowering);
