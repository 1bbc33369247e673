// A linked program comes first among the modules of its process, so its `malloc` or `opterr` is also the one that the
// C library uses. Loaded code cannot have that: by then the libraries are bound, and have run. This finds the programs
// to which it would make a difference.
#pragma once

#include "loader/loader.h"

// A name that the inputs' objects export and that one of their shared libraries, or `libc`, looks up; else null. Every
// member of an archive counts. `libc` is a path, or null.
const char *find_interposed_name(Context *context, const Processor *processor, const LoaderInputs *inputs,
                                 const char *libc);
