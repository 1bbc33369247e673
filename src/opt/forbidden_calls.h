// The attributes `error` and `warning`, which speak only of calls that optimization leaves.
#pragma once

#include "ir/module.h"

void report_forbidden_calls(const IrModule *module);
