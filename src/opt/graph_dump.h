#pragma once

#include "opt/optimizer.h"
#include "support/buffer.h"

// For -fdump-tree-cfg: the function's blocks, with their loops, their estimated frequencies and their edges.
void print_graph(Optimizer *optimizer, Buffer *out);
