// What -flto makes of a unit: an ELF object with the stored unit in a section that no linker copies.
#pragma once

#include "ir/module.h"

// What a slim object refers to, so that a linker without the plugin fails, and says why.
#define MISSING_CONSTRUCTOR "__flto_object_must_be_linked_by_hone_with_ld_gold_or_mold"
// mold shows the plugin only those objects whose first symbol is a common one with a name that starts like this.
#define MARKER_SYMBOL "__gnu_lto_hone"

// Puts the module's stored form among its own data. Returns true if that is all that the object is to hold: the module
// then has only a stand-in for each of its global symbols, and is not to be optimized.
bool embed_stored_unit(IrModule *module);
