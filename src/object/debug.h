// Debug information in DWARF 5 or 4: the unit, its functions and their source lines. Private to src/object/.
#pragma once

#include "object/writer.h"

typedef struct DebugInfo {
    unsigned version;
    const char *directory; // This and the files have the prefix maps applied.
    StringVec files;       // File n is item n - 1; the first is the main file.
    Map file_by_path;      // Keyed by the address of a path as the sources give it, and by its interned spelling.
    uint32_t file, line;   // Of the latest row. The line is zero if the next location starts a row in any case.
    uint32_t declared_file, declared_line; // Of the function.
    IrSymbol *unit_end, *ranges_end, *addresses_end;
} DebugInfo;

DebugInfo *debug_info_new(ObjectWriter *writer);
void debug_begin_unit(ObjectWriter *writer);
void debug_begin_function(ObjectWriter *writer);
void debug_end_function(ObjectWriter *writer);
void debug_end_unit(ObjectWriter *writer);
