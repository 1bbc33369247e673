// What can be learnt from looking at the whole unit at once, above all of `static` symbols, whose every use is in it.
#pragma once

#include "opt/optimizer.h"

// Marks objects that are never written as constant, and those whose address is never kept as confined.
void classify_static_objects(Optimizer *optimizer);
// Where every call of a function passes the same constant, puts that constant in its body.
void propagate_constant_arguments(Optimizer *optimizer);
void find_functions_that_never_return(Optimizer *optimizer);
