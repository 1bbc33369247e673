// The floats that an Arm instruction can hold in eight bits, in both the 32-bit and the 64-bit architecture.
#pragma once

#include "support/buffer.h"

enum { VFP_NO_FIELD = -1 };

// The field that stands for the float of `size` bytes with these bits, or VFP_NO_FIELD.
int vfp_immediate_field(uint64_t bits, unsigned size);
// In decimal.
void print_vfp_immediate(Buffer *out, uint64_t bits, unsigned size);
