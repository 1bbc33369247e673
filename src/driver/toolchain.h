// Where things are on the system: hone's own headers, the C library, libgcc, the assembler and the linker.
#pragma once

#include "driver/command.h"
#include "target/target.h"

typedef struct {
    Command *command;
    const Target *target;
    bool is_cross; // The target is not this machine.
} Toolchain;

Toolchain find_toolchain(Command *command);

const char *own_header_folder(const Toolchain *toolchain);
// The path of another of hone's files, which are beside that folder.
const char *own_file(const Toolchain *toolchain, const char *name);
// Fills in the search lists of the command's options.
void set_include_paths(const Toolchain *toolchain);

// The folders that exist, in the order in which they are searched after those of -L.
StringVec library_folders(const Toolchain *toolchain);
// Null if the file is in none of the folders.
const char *find_in_folders(Arena *arena, const StringVec *folders, const char *name);
// The path of the program if a -B prefix has it, or else its name for PATH to find: TRIPLE-NAME for a cross tool.
const char *find_program(const Toolchain *toolchain, const char *name);
const char *find_linker(const Toolchain *toolchain);

// An option that the system's own compiler always gives the linker, or null.
const char *customary_linker_option(const Toolchain *toolchain);

// The Debian package that has a part of the toolchain, for messages.
typedef enum { PART_BINUTILS, PART_LIBC, PART_LIBGCC } ToolchainPart;
const char *debian_package(const Toolchain *toolchain, ToolchainPart part);
bool has_libc_headers(const Toolchain *toolchain);
