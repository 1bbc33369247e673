// The compiler proper: one source to text or to an object, in memory. It writes no file and runs no program.
//
//     preprocess -> parse and check -> lower to IR -> optimize -> select, allocate, encode
#pragma once

#include "preprocess/preprocessor.h"
#include "support/context.h"

typedef enum {
    PRODUCT_DEPENDENCIES, // Only read the source.
    PRODUCT_PREPROCESSED,
    PRODUCT_DIAGNOSTICS, // Only check it.
    PRODUCT_IR,
    PRODUCT_ASSEMBLY,
    PRODUCT_OBJECT,
} Product;

typedef struct {
    const char *path;
    const char *text; // If not null, the source itself with a zero byte behind it. IR must come this way.
    size_t size;
    bool is_ir;
} Source;

// All of it lives in the context.
typedef struct {
    Product product; // Assembly in place of an object if the unit has `asm` that needs an assembler.
    Buffer bytes;
    Preprocessor *preprocessor; // Knows which files were read, even after an error. Null if none was started.
} Compiled;

// Readies a new context, whose `bail_out` is set, for reading a module.
void start_compilation(Context *context);
// Takes a new context that has a target. Returns false if errors were reported.
bool compile_unit(Context *context, const Source *source, Product product, Compiled *result);
// The same for the objects of -flto, together, as if only `main` were used from outside. Other objects are left out.
bool compile_stored_units(Context *context, const Source *objects, uint32_t count, Product product, Compiled *result);
