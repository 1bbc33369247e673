// The make rules of -M and its kin.
#pragma once

#include "driver/command.h"
#include "preprocess/preprocessor.h"

const char *quote_for_make(Arena *arena, const char *path);

// Appends the rule. `default_target` serves if the settings name none. The first dependency is the source itself.
void write_make_rule(Buffer *out, Arena *arena, const DependencySettings *settings, const char *default_target,
                     const Dependency *dependencies, uint32_t count);
