// Reads constant objects at compile time.
#pragma once

#include "ir/function.h"

// What a load from `address` + `offset` gives, if the address is an IR_GLOBAL in a constant; else NO_VALUE.
Value read_constant(IrFunction *function, Value address, int64_t offset, IrType type);

// Likewise copies `size` bytes, and fails if one of them is part of an address.
bool read_constant_bytes(const IrFunction *function, Value address, uint64_t size, uint8_t *bytes);

// The string at the address, if it is a constant one; else null.
const char *read_constant_string(const IrFunction *function, Value address);

// These two look at any object's first value. The relocation is the first that touches the bytes, or null.
const IrRelocation *relocation_in(const IrData *data, uint64_t offset, uint64_t size);
// Leaves relocations aside. `size` is at most that of a Wide.
bool are_zero_bytes(const IrData *data, uint64_t offset, uint64_t size);
