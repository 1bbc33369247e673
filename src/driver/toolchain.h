// Where things are on the system: hone's own headers, the C library, libgcc, the assembler and the linker.
#pragma once

#include "driver/command.h"
#include "target/target.h"

typedef struct {
    Command *command;
    const Target *target;
} Toolchain;

// An unknown target is a fatal error.
Toolchain find_toolchain(Command *command);

const char *own_header_folder(const Toolchain *toolchain);
// Fills in the search lists of the command's options.
void set_include_paths(const Toolchain *toolchain);

// The folders that exist, in the order in which they are searched after those of -L.
StringVec library_folders(const Toolchain *toolchain);
// Null if the file is in none of the folders.
const char *find_in_folders(Arena *arena, const StringVec *folders, const char *name);
// The path of the program if a -B prefix has it, or else the name, for PATH to find.
const char *find_program(const Toolchain *toolchain, const char *name);
const char *linker_name(const Toolchain *toolchain);
