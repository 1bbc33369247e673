// Writes a small shared object that has no code, as a file in memory. It is how the loader speaks to the system's
// dynamic loader, which alone can give each thread a block of variables, or add names to what dlsym finds.
#pragma once

#include <elf.h>

#include "loader/loader.h"

typedef enum {
    DYNAMIC_IMPORT,      // A thread-local variable of another module; weak.
    DYNAMIC_ADDRESS,     // Defined as an absolute address.
    DYNAMIC_BLOCK,       // The start of this module's thread-local block...
    DYNAMIC_BLOCK_IMAGE, // ...and of that block's image.
} DynamicKind;

typedef struct {
    const char *name;
    DynamicKind kind;
    uint64_t address;
} DynamicSymbol;

typedef struct {
    const Processor *processor;
    StringVec needed;
    VEC(DynamicSymbol) symbols; // Numbered from 1.
    uint32_t word_count;        // Of a table, which lies at SHARED_OBJECT_TABLE.
    VEC(Elf64_Rela) relocations;
    ThreadBlock block;
    const void *image; // Null if it is all zero.
} SharedObject;

enum { SHARED_OBJECT_TABLE = 512 };

// Stores the file's descriptor, which is closed on exec, and returns a path that leads to it.
const char *write_shared_object(Context *context, const SharedObject *object, int *descriptor);
