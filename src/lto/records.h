// The stored form of each of the IR's structures. Private to src/lto/.
//
// A field that is added to one of them gets a line in its `transfer` function, and FORMAT_VERSION goes up.
#pragma once

#include "lto/stream.h"

enum { FORMAT_VERSION = 1 };

// All of a symbol that names no other one, which is all that the linker must know.
void transfer_declaration(Stream *stream, IrSymbol *symbol);
// The rest of the module. The reader appends it to what other units have put there.
void transfer_contents(Stream *stream);
// The reader makes a function, and defines the symbol by it.
void transfer_function(Stream *stream, IrSymbol *symbol);

void transfer_debug_entries(Stream *stream);
void transfer_debug_point(Stream *stream, DebugPoint *point);
// Follows the function's instructions, which are these values.
void transfer_debug_tables(Stream *stream, IrFunction *function, Value first_placed, uint32_t placed_count);

void transfer_type(Stream *stream, IrType *type);
void transfer_alignment(Stream *stream, uint32_t *alignment);
// A size that offsets can be added to without overflow.
uint64_t transfer_size(Stream *stream, uint64_t size);
