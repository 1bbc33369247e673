// Debug information in DWARF 5 or 4, as the rest of src/object/ sees it. src/object/dwarf/ has the parts.
#pragma once

#include "object/function_debug.h"
#include "object/writer.h"

// Null if the module has nothing to describe.
struct DebugInfo *debug_info_new(ObjectWriter *writer);
void debug_begin_function(ObjectWriter *writer);
// `function` is null if it was compiled without -g.
void debug_end_function(ObjectWriter *writer, const FunctionDebug *function);
// Follows the data.
void debug_finish(ObjectWriter *writer);
