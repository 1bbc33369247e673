// What `asm` does with symbols behind the compiler's back.
//
// The linker must hear of every symbol that a unit defines or uses before any assembler has seen its text. A word
// among an instruction's operands can be reported as a reference whether or not it is one: a name that nothing defines
// and no relocation needs does no harm. For anything more, the unit is compiled at once, as without -flto.
#pragma once

#include "ir/module.h"

// Why the module's assembly cannot wait for the link, or null. Looks at the live functions.
const char *find_assembly_obstacle(const IrModule *module);
// Makes a live, kept symbol of each word that may name one.
void keep_symbols_named_in_assembly(IrModule *module);
