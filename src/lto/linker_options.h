// What not every linker tells a plugin, taken from the linker's own arguments.
#pragma once

#include "lto/merge.h"

// Sets the link's `wrapped`, `assigned`, `exposed` and `allows_duplicates`. Returns whether its output is a relocatable
// object.
bool read_linker_options(Context *context, const StringVec *words, Link *link);
