// Interned identifiers. Equal spellings share one Name, so names compare by address, and everything that a name
// means is one load away from it: nobody looks an identifier up twice.
#pragma once

#include "support/arena.h"

typedef struct Name Name;

struct Name {
    struct Macro *macro;     // The preprocessor's: its definition, if it has one.
    struct Binding *binding; // The parser's: what it means as an ordinary identifier in the current scope...
    struct Binding *tag;     // ...and after `struct`, `union` or `enum`.
    struct IrSymbol *symbol; // The symbol that has this name in the object file.
    uint32_t hash;
    uint32_t length;
    uint16_t builtin;   // The parser's code for a builtin function, or zero.
    uint8_t keyword;    // The parser's code for a keyword, or zero.
    uint8_t special;    // The preprocessor's code for a directive or operator, or zero.
    uint16_t parameter; // While a macro's body is read: one more than the index of the parameter so named.
    char text[];        // UTF-8, with a zero byte behind it.
};

typedef struct {
    uint32_t hash;
    uint32_t number; // One more than the name's index in `all`. Zero marks a free slot.
} NameSlot;

typedef struct Names {
    NameSlot *slots;
    uint32_t mask;
    Name **all; // In the order in which they were first seen.
    uint32_t count;
} Names;

void names_init(Context *context);
Name *intern(Context *context, const char *text, size_t length);
Name *intern_string(Context *context, const char *text);

// For the lexer, which hashes as it scans: start from zero, call this for each byte, then `intern_hashed`.
static inline uint32_t name_hash_step(uint32_t hash, unsigned char byte) {
    return hash * 33 + byte;
}

Name *intern_hashed(Context *context, const char *text, size_t length, uint32_t hash);

// For "did you mean": offer every candidate to `suggestion_consider`; `best` is then the nearest that is near enough.
typedef struct {
    const char *misspelled;
    const char *best;
    unsigned distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
