// Takes an object from the linker, and says which symbols its unit has.
#pragma once

#include "lto/container.h"
#include "lto/merge.h"

typedef struct {
    VEC(OfferedSymbol) symbols;
    Buffer names;
} Offers;

// An object that the linker has left to hone.
typedef struct {
    StoredUnit *unit; // Null for one of gcc's, whose machine code is only to be handed back.
    Container container;
} Claim;

// False if the linker is to take the object as it is. If that is not possible either, it is a fatal error.
// `bytes` must last as long as the module.
bool claim_object(IrModule *module, const char *path, Extent bytes, bool prefers_machine_code, Claim *claim);
Offers offer_symbols(Context *context, const Claim *claim);
// Takes the linker's answers to those offers, and makes the object part of the link.
void accept_claim(Context *context, const Claim *claim, const uint8_t *answers, size_t count, Link *link);
