// A stored unit: one module as bytes, behind a header that tells whether this hone can read them.
#pragma once

#include "lto/protocol.h"
#include "lto/stream.h"

// A unit whose symbols have been read, and no more.
typedef struct {
    Stream stream;
    Options settings;
    VEC(IrSymbol) declarations; // They belong to no module.
    uint8_t *resolutions;       // A Resolution for each of those.
} StoredUnit;

typedef VEC(StoredUnit *) StoredUnitVec;

// Appends the module, which has been through optimize_for_storing, and drops what is not live from its definitions.
void store_unit(IrModule *module, Buffer *out);

// What keeps this hone from reading the bytes, in words that follow the file's name; null if nothing does.
const char *find_unit_fault(Context *context, const void *bytes, size_t size);
// Takes bytes in which no fault was found, and that last as long as the module. If they are not a unit after all, that
// is a fatal error.
StoredUnit *open_unit(IrModule *module, const char *file, const void *bytes, size_t size);
// Makes the header's checksum fit the bytes behind it.
void seal_unit(void *bytes, size_t size);

// Whether the linker is told of the symbol.
static inline bool is_linker_symbol(const IrSymbol *symbol) {
    return symbol->is_live && symbol->linkage != IR_INTERNAL && symbol->linkage != IR_PRIVATE;
}
