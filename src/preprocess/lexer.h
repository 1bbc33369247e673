// The lexer's common cases, inline so that the parser gets most tokens with a single call.
#pragma once

#include "preprocess/internal.h"

// In this order, so that ranges of them mean something.
typedef enum {
    CLASS_OTHER,
    CLASS_BLANK,
    CLASS_NEWLINE,
    CLASS_SINGLE, // A punctuator that no other starts with.
    CLASS_LETTER,
    CLASS_DIGIT,
    CLASS_OPERATOR, // May start a longer token, or go on with one.
    // These may continue an identifier.
    CLASS_QUOTE,
    CLASS_EXTENDED, // `$`, and the bytes of UTF-8.
    CLASS_BACKSLASH,
} CharacterClass;

extern const uint8_t character_classes[256];
extern const uint8_t single_punctuators[256];

static inline CharacterClass class_of(char byte) {
    return character_classes[(unsigned char)byte];
}

// The top bit of each byte of `word` that is not a letter, a digit or an underscore.
static inline uint64_t non_identifier_bytes(uint64_t word) {
    uint64_t ascii = word & EACH_BYTE(0x7f);
    uint64_t folded = ascii | EACH_BYTE(0x20);
    uint64_t letters = (folded + EACH_BYTE(0x80 - 'a')) & ~(folded + EACH_BYTE(0x7f - 'z'));
    uint64_t digits = (ascii + EACH_BYTE(0x80 - '0')) & ~(ascii + EACH_BYTE(0x7f - '9'));
    uint64_t not_underscores = (ascii ^ EACH_BYTE('_')) + EACH_BYTE(0x7f);
    return ((~(letters | digits) & not_underscores) | word) & EACH_BYTE(0x80);
}

// Scans, hashes and interns an identifier eight bytes at a time. Gives null if something unusual follows it.
static ALWAYS_INLINE const char *scan_plain_identifier(Names *names, const char *start, Token *token) {
    const char *p = start;
    uint64_t hash = 0;
    uint64_t word = load_word(p);
    uint64_t stops;
    while (!(stops = non_identifier_bytes(word))) {
        hash = hash_mix(hash, word);
        p += 8;
        word = load_word(p);
    }
    uint64_t tail = word & (((stops & -stops) >> 7) - 1);
    p += __builtin_ctzll(stops) / 8;
    if (UNLIKELY(class_of(*p) >= CLASS_QUOTE))
        return NULL;
    token->kind = TOKEN_IDENTIFIER;
    token->name = intern_hashed(names, start, (size_t)(p - start), tail, hash_mix(hash, tail));
    return p;
}

static inline const char *skip_spaces(const char *p) {
    uint64_t others;
    while (!(others = load_word(p) ^ EACH_BYTE(' ')))
        p += 8;
    return p + __builtin_ctzll(others) / 8;
}

// Lexes the token or comment at `p`, whatever it is.
void lex_from(Preprocessor *pp, const char *p, unsigned flags, Token *token);

static ALWAYS_INLINE void lex_inline(Preprocessor *pp, Token *token) {
    Lexer *lexer = &pp->lexer;
    const char *p = lexer->cursor;
    unsigned flags = lexer->flags;
    if (*p == '\n' && !lexer->in_directive) {
        flags = TOKEN_STARTS_LINE;
        p = skip_spaces(p + 1);
    } else {
        bool has_space = *p == ' ';
        flags |= has_space * TOKEN_AFTER_SPACE;
        p += has_space;
    }
    const char *end = NULL;
    if (class_of(*p) == CLASS_LETTER) {
        end = scan_plain_identifier(pp->names, p, token);
    } else if (class_of(*p) == CLASS_SINGLE) {
        token->kind = single_punctuators[(unsigned char)*p];
        end = p + 1;
    }
    if (!end) {
        lex_from(pp, p, flags, token);
        return;
    }
    token->flags = (uint8_t)flags;
    token->location = lexer_location(lexer, p);
    lexer->cursor = end;
    lexer->flags = 0;
}
