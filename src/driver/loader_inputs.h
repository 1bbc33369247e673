// What a command's inputs and linker options mean to the in-memory loader.
#pragma once

#include "driver/toolchain.h"
#include "loader/loader.h"

// A fatal error if there is no loader for the target.
const Processor *processor_to_load(const Toolchain *toolchain);
LoaderSettings loader_settings(const Toolchain *toolchain);

// Finds the libraries of -l as the linker would, and follows the scripts that stand in for some of them.
// `objects` is what build_in_memory gave.
LoaderInputs loader_inputs(const Toolchain *toolchain, const InputVec *objects);
// What a link has by default and a running process lacks, as fallbacks. If `libc` is not null, it gets the path of
// the shared C library, or null if none is used.
LoaderInputs runtime_inputs(const Toolchain *toolchain, const char **libc);
// The arguments with which a linker makes the same program of these inputs. Objects in memory become temporary files.
StringVec linker_arguments(const Toolchain *toolchain, const LoaderInputs *inputs);
