#pragma once

#include "opt/optimizer.h"

// Replaces a call of the C library by something cheaper, built at the builder's place. Says whether it did.
bool simplify_library_call(Optimizer *optimizer, IrBuilder *builder, Value call);
