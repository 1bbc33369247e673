// The files of headers/, which the library carries so that a host needs no installed hone. tools/embed-headers writes
// the definition.
#pragma once

#include "support/options.h"

extern const BuiltInHeader BUILT_IN_HEADERS[];
