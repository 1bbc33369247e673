// Interned identifiers. Equal spellings share one Name, so names compare by address, and everything that a name
// means is one load away from it: nobody looks an identifier up twice.
#pragma once

#include "support/arena.h"
#include "support/words.h"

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

typedef struct Names {
    Name **slots; // Open addressing, at most half full.
    uint32_t mask;
    Name **all; // In the order in which they were first seen.
    uint32_t count;
    Arena arena; // Of their own, so that names lie close together.
    Context *context;
} Names;

void names_init(Context *context);
Name *intern(Context *context, const char *text, size_t length);
Name *intern_string(Context *context, const char *text);

// Names are hashed and compared eight bytes at a time. A spelling is some whole words and then a tail of zero to
// seven bytes, filled up with zeros; its hash is `hash_mix` over all of these. Stored names are filled up likewise.
Name *names_add(Names *names, Name **slot, const char *text, size_t length, uint32_t hash);

// For the lexer, which hashes as it scans.
static inline Name *intern_hashed(Names *names, const char *text, size_t length, uint64_t tail, uint64_t mixed) {
    uint32_t hash = (uint32_t)(mixed >> 32);
    size_t whole = length & ~(size_t)7;
    for (uint32_t i = hash;; i++) {
        Name **slot = &names->slots[i & names->mask];
        Name *name = *slot;
        if (UNLIKELY(!name))
            return names_add(names, slot, text, length, hash);
        if (name->hash != hash || name->length != length || load_word(name->text + whole) != tail)
            continue;
        size_t same = 0;
        while (same < whole && load_word(name->text + same) == load_word(text + same))
            same += 8;
        if (LIKELY(same == whole))
            return name;
    }
}
