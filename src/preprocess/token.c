#include "preprocess/internal.h"

static const struct {
    char text[4];
    uint8_t length;
} punctuators[TOKEN_KIND_COUNT] = {
#define X(id, spelling) [TOKEN_##id] = {spelling, sizeof(spelling) - 1},
    PUNCTUATOR_TABLE(X)
#undef X
};

static const char digraphs[TOKEN_KIND_COUNT][5] = {
    [TOKEN_LEFT_BRACKET] = "<:", [TOKEN_RIGHT_BRACKET] = ":>", [TOKEN_LEFT_BRACE] = "<%",
    [TOKEN_RIGHT_BRACE] = "%>",  [TOKEN_HASH] = "%:",          [TOKEN_HASH_HASH] = "%:%:",
};

const char *punctuator_spelling(TokenKind kind) {
    return punctuators[kind].text;
}

Spelling token_spelling(const Token *token) {
    switch (token->kind) {
    case TOKEN_IDENTIFIER:
        return (Spelling){token->name->text, token->name->length};
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case TOKEN_STRING:
    case TOKEN_STRAY:
    case TOKEN_COMMENT:
        return (Spelling){token->text, token_length(token)};
    default:
        if (token->kind >= TOKEN_KIND_COUNT)
            return (Spelling){token->name->text, token->name->length};
        if (token->flags & TOKEN_DIGRAPH)
            return (Spelling){digraphs[token->kind], (uint32_t)strlen(digraphs[token->kind])};
        return (Spelling){punctuators[token->kind].text, punctuators[token->kind].length};
    }
}

Token literal_token(Preprocessor *pp, TokenKind kind, const char *text, size_t length, Location location) {
    uint32_t stored_length = (uint32_t)length;
    char *copy = (char *)arena_allocate(&pp->arena, sizeof stored_length + length + 1) + sizeof stored_length;
    memcpy(copy - sizeof stored_length, &stored_length, sizeof stored_length);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return (Token){.kind = kind, .short_length = (uint16_t)MIN(length, LONG_TOKEN), .location = location, .text = copy};
}

void grow_list(Preprocessor *pp, TokenList *list, uint32_t more) {
    enum { FIRST_CAPACITY = 32 };
    list->capacity = MAX(MAX(2 * list->capacity, FIRST_CAPACITY), list->count + more + 1);
    list->items = heap_resize(&pp->context->heap, list->items, list->capacity * sizeof(Token));
}

void add_quoted(Buffer *buffer, const char *text) {
    buffer_add_byte(buffer, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n' || *text == '\r')
            buffer_add_byte(buffer, '\\');
        buffer_add_byte(buffer, *text == '\n' ? 'n' : *text == '\r' ? 'r' : *text);
    }
    buffer_add_byte(buffer, '"');
}

void keep_token_text(Preprocessor *pp, Token *token) {
    TokenKind kind = token->kind;
    if (kind == TOKEN_NUMBER || kind == TOKEN_CHARACTER || kind == TOKEN_STRING || kind == TOKEN_STRAY)
        token->text = literal_token(pp, kind, token->text, token_length(token), NO_LOCATION).text;
}
