// What Arm's procedure call standards for 32 and 64 bits have in common.
#pragma once

#include "target/abi.h"

// The number of members if the type is a float, a short vector or a homogeneous aggregate of them; else 0.
unsigned aapcs_count_homogeneous(const AbiType *type);
// All pieces but a value's first are marked IR_CONTINUES, so that selection can place them together.
void aapcs_add_piece(AbiPassing *passing, IrType type, unsigned offset, unsigned size);
