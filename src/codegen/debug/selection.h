#pragma once

#include "codegen/select.h"

// For a function that has a trace: before and after its instructions are selected.
void trace_calls(Selector *selector);
void trace_selected_values(Selector *selector);
