// Tokens: sixteen bytes, passed by value. Their text lives as long as the context.
#pragma once

#include "support/names.h"

// Digraphs have the kinds of the punctuators that they stand for.
// clang-format off
#define PUNCTUATOR_TABLE(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(QUESTION, "?") X(COLON, ":") \
    X(COLON_COLON, "::") X(DOT, ".") X(ELLIPSIS, "...") X(ARROW, "->") X(PLUS_PLUS, "++") X(MINUS_MINUS, "--") \
    X(TILDE, "~") X(BANG, "!") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(PLUS, "+") X(MINUS, "-") \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AMPERSAND, "&") X(CARET, "^") X(PIPE, "|") \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL_EQUAL, "==") X(NOT_EQUAL, "!=") \
    X(AND_AND, "&&") X(OR_OR, "||") X(ASSIGN, "=") \
    X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") \
    X(AMPERSAND_ASSIGN, "&=") X(CARET_ASSIGN, "^=") X(PIPE_ASSIGN, "|=") \
    X(HASH, "#") X(HASH_HASH, "##")
// clang-format on

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER, // Keywords too: see `name->keyword`.
    TOKEN_NUMBER,     // Any preprocessing number; the parser finds out whether it is a valid constant.
    TOKEN_CHARACTER,  // With its prefix and quotes, escapes as written.
    TOKEN_STRING,     // Likewise.
    TOKEN_PRAGMA,     // A whole #pragma or _Pragma that concerns the parser.
#define X(id, spelling) TOKEN_##id,
    PUNCTUATOR_TABLE(X)
#undef X

    // The parser never sees these.
    TOKEN_STRAY,
    TOKEN_COMMENT,
    TOKEN_PARAMETER,
    TOKEN_VA_OPT,
    TOKEN_PLACEMARKER,

    TOKEN_KIND_COUNT // The parser may number its keywords from here to 255.
} TokenKind;

typedef enum {
    TOKEN_AFTER_SPACE = 1 << 0,
    TOKEN_STARTS_LINE = 1 << 1,
    TOKEN_NEVER_EXPAND = 1 << 2, // A macro's name that was met inside that macro's own expansion.
    TOKEN_DIGRAPH = 1 << 3,
    TOKEN_PASTE_NEXT = 1 << 4, // In a macro's body: `##` follows.
    TOKEN_STRINGIZE = 1 << 5,  // In a macro's body: `#` precedes.
} TokenFlags;

typedef struct Pragma Pragma;

typedef struct Token {
    uint8_t kind;
    uint8_t flags;
    uint16_t short_length; // Use `token_length`.
    Location location;
    union {
        Name *name;           // TOKEN_IDENTIFIER
        const char *text;     // Numbers, characters and strings. No zero byte ends it.
        const Pragma *pragma; // TOKEN_PRAGMA
        uint32_t index;       // TOKEN_PARAMETER: which one. TOKEN_VA_OPT: how many tokens it holds.
    };
} Token;

typedef enum {
    PRAGMA_OTHER, // Never reaches the parser.
    PRAGMA_PACK,
    PRAGMA_WEAK,
    PRAGMA_REDEFINE_EXTNAME,
    PRAGMA_SCALAR_STORAGE_ORDER,
    PRAGMA_STDC,
    PRAGMA_HONE_INTRINSICS,
    PRAGMA_GCC_DIAGNOSTIC, // Has been carried out already.
    PRAGMA_GCC_VISIBILITY,
    PRAGMA_GCC_OPTIMIZE,
    PRAGMA_GCC_TARGET,
    PRAGMA_GCC_PUSH_OPTIONS,
    PRAGMA_GCC_POP_OPTIONS,
    PRAGMA_GCC_RESET_OPTIONS,
    PRAGMA_GCC_UNROLL,
    PRAGMA_GCC_IVDEP,
} PragmaKind;

struct Pragma {
    PragmaKind kind;
    const Token *arguments; // What follows the words that give the kind, up to a TOKEN_END.
    const Token *words;     // The same, with those words.
};

// Text that is too long for `short_length` is preceded by its length.
enum { LONG_TOKEN = UINT16_MAX };

// The length of `text`.
static inline uint32_t token_length(const Token *token) {
    if (LIKELY(token->short_length != LONG_TOKEN))
        return token->short_length;
    uint32_t length;
    memcpy(&length, token->text - sizeof length, sizeof length);
    return length;
}

typedef struct {
    const char *text;
    uint32_t length;
} Spelling;

// How an identifier, literal or punctuator is written. Empty for other tokens.
Spelling token_spelling(const Token *token);
// "(" for TOKEN_LEFT_PAREN, and so on.
const char *punctuator_spelling(TokenKind kind);

static inline bool spells(const Token *token, const char *identifier) {
    return token->kind == TOKEN_IDENTIFIER && strcmp(token->name->text, identifier) == 0;
}
