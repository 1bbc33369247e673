// Looks into an ELF object of either width, which may be damaged. The linker plugin is built with this file too.
#pragma once

#include "support/base.h"

#define SLIM_SECTION ".hone_lto.ir"
#define FAT_SECTION ".hone_lto.fat"

typedef struct {
    const uint8_t *bytes;
    uint64_t size;
} Extent;

typedef struct {
    Extent file, headers, section_names;
    bool is_wide;
    bool has_unit, is_fat;
    bool has_gcc_ir;
    Extent unit; // Empty if it lies outside the file.
} Container;

// `has_unit` is false for all that is not an object from hone -flto.
Container open_container(const void *bytes, uint64_t size);

typedef struct {
    const char *name;
    uint8_t binding, type, visibility; // As in ELF.
    bool is_defined, is_common;
    uint64_t size;
} ContainerSymbol;

typedef struct {
    Extent entries, names;
    bool is_wide;
} ContainerSymbols;

ContainerSymbols container_symbols(const Container *container);
// Takes the first symbol off the table. False if there is none.
bool next_container_symbol(ContainerSymbols *table, ContainerSymbol *symbol);
