// Lowering's entry point: from tokens, by way of the typed tree, to a module of IR.
#pragma once

#include "front/parser.h"
#include "ir/module.h"

// Parses the unit and lowers each definition as it ends. The module is of use only if no error was reported.
IrModule *lower_unit(Context *context, Preprocessor *preprocessor);
