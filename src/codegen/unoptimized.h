// The two things that -O0 does for the speed of its code. Neither shows in a debugger.
#pragma once

#include "codegen/mir.h"

// Within one line of source, a variable that was just read or written is not read again.
void reuse_values_within_lines(IrFunction *function);
// Lays a loop's test out after its body, so that an iteration takes one jump instead of two.
void move_loop_tests_down(MirFunction *function);
