// The mechanics of inlining; inline.c decides where.
#pragma once

#include "opt/optimizer.h"

// Replaces the call by a copy of the callee, which must be summarized. Appends the copy's calls to `calls`.
void inline_body(Optimizer *optimizer, Value call, const IrFunction *callee, IndexVec *calls);
