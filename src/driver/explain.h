// hone --explain: compiles the inputs at each level while a recorder watches, and writes the report or the page.
#pragma once

#include "driver/toolchain.h"

// Takes `--` and what follows it off the end of the words, and returns the latter.
StringVec take_timed_arguments(StringVec *words);
// `words` are those that the command was parsed from, and `arguments` the program's, for --time.
bool explain(const Toolchain *toolchain, const char *program, StringVec words, StringVec arguments);
