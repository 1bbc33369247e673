// #embed and __has_embed (C23 6.10.4). The bytes become number tokens a batch at a time, so a large file takes little
// more memory than itself.
#include "preprocess/internal.h"

enum { BYTES_PER_BATCH = 1024 };
enum { EMBED_NOT_FOUND, EMBED_FOUND, EMBED_EMPTY }; // The values of __has_embed.

typedef enum { EMBED_LIMIT, EMBED_PREFIX, EMBED_SUFFIX, EMBED_IF_EMPTY, EMBED_OFFSET, EMBED_UNKNOWN } EmbedParameter;

static const char *const parameter_names[EMBED_UNKNOWN] = {"limit", "prefix", "suffix", "if_empty", "offset"};

typedef struct {
    HeaderName header;
    TokenList *clauses[EMBED_UNKNOWN + 1]; // Null where the parameter is not given.
    Token unknown;                         // The name of a parameter that hone does not know, or TOKEN_END.
    InputFile *file;
    const unsigned char *bytes;
    size_t size;
} EmbedRequest;

// `__name__` means the same as `name`.
static bool is_parameter_word(const Token *token, const char *word) {
    size_t length = strlen(word);
    const char *text = token->name->text;
    return spells(token, word) || (token->name->length == length + 4 && memcmp(text, "__", 2) == 0 &&
                                   memcmp(text + 2, word, length) == 0 && memcmp(text + 2 + length, "__", 2) == 0);
}

// Reads `name` or `vendor::name`, and leaves `token` at what follows.
static EmbedParameter read_parameter_name(Preprocessor *pp, Token *token) {
    Token name = *token;
    read_expanded(pp, token);
    bool has_vendor = token->kind == TOKEN_COLON_COLON;
    if (has_vendor) {
        bool is_known_vendor = is_parameter_word(&name, "gnu") || is_parameter_word(&name, "clang");
        read_expanded(pp, &name);
        read_expanded(pp, token);
        if (!is_known_vendor || name.kind != TOKEN_IDENTIFIER)
            return EMBED_UNKNOWN;
    }
    EmbedParameter parameter = 0;
    while (parameter < EMBED_UNKNOWN && !is_parameter_word(&name, parameter_names[parameter]))
        parameter++;
    return has_vendor == (parameter == EMBED_OFFSET) ? parameter : EMBED_UNKNOWN;
}

// The `(` has been read. Reads up to its partner.
static bool read_clause(Preprocessor *pp, TokenList *clause) {
    Token token;
    for (int depth = 0;; append_token(pp, clause, token)) {
        read_expanded(pp, &token);
        depth += (token.kind == TOKEN_LEFT_PAREN) - (token.kind == TOKEN_RIGHT_PAREN);
        if (depth < 0 || token.kind == TOKEN_END)
            return depth < 0;
    }
}

static bool read_parameters(Preprocessor *pp, EmbedRequest *request, TokenKind ending) {
    Token token;
    read_expanded(pp, &token);
    while (token.kind == TOKEN_IDENTIFIER) {
        Token name = token;
        EmbedParameter parameter = read_parameter_name(pp, &token);
        if (parameter == EMBED_UNKNOWN) {
            request->unknown = name;
            if (token.kind != TOKEN_LEFT_PAREN)
                continue;
        } else if (request->clauses[parameter]) {
            error_at(pp->context, name.location, "embed parameter '%s' is given twice", parameter_names[parameter]);
            return false;
        }
        if (!request->clauses[parameter])
            request->clauses[parameter] = acquire_list(pp);
        if (token.kind != TOKEN_LEFT_PAREN || !read_clause(pp, request->clauses[parameter])) {
            error_at(pp->context, name.location, "embed parameter '%s' needs a value in parentheses", name.name->text);
            return false;
        }
        read_expanded(pp, &token);
    }
    if (token.kind != ending)
        error_at(pp->context, token.location, "expected an embed parameter");
    return token.kind == ending;
}

static size_t parameter_value(Preprocessor *pp, const EmbedRequest *request, EmbedParameter parameter, size_t absent) {
    TokenList *clause = request->clauses[parameter];
    if (!clause)
        return absent;
    reserve_tokens(pp, clause, 0);
    int64_t value = evaluate_tokens(pp, clause);
    if (value < 0)
        error_at(pp->context, request->header.location, "the embed %s is negative", parameter_names[parameter]);
    return (size_t)MIN(MAX(value, 0), INT32_MAX);
}

// Leaves `file` null if there is none.
static bool read_request(Preprocessor *pp, EmbedRequest *request, TokenKind ending) {
    if (!read_header_name(pp, &request->header) || !read_parameters(pp, request, ending))
        return false;
    size_t offset = parameter_value(pp, request, EMBED_OFFSET, 0);
    size_t limit = parameter_value(pp, request, EMBED_LIMIT, INT32_MAX);
    request->header.byte_limit = offset + limit + 1;
    request->file = find_header(pp, &request->header, false).file;
    if (request->file) {
        const SourceFile *source = &request->file->source;
        offset = MIN(offset, source->size);
        request->bytes = (const unsigned char *)source->text + offset;
        request->size = MIN(limit, source->size - offset);
    }
    return true;
}

static void release_request(Preprocessor *pp, EmbedRequest *request) {
    for (size_t i = 0; i < COUNT_OF(request->clauses); i++)
        if (request->clauses[i])
            release_list(pp, request->clauses[i]);
}

int has_embed(Preprocessor *pp) {
    EmbedRequest request = {0};
    bool is_found = read_request(pp, &request, TOKEN_RIGHT_PAREN) && request.file && request.unknown.kind == TOKEN_END;
    release_request(pp, &request);
    return !is_found ? EMBED_NOT_FOUND : request.size ? EMBED_FOUND : EMBED_EMPTY;
}

static const Token *make_byte_tokens(Preprocessor *pp) {
    Token *tokens = NEW_ARRAY(&pp->arena, Token, 256);
    for (int byte = 0; byte < 256; byte++) {
        const char *text = arena_format(&pp->arena, "%d", byte);
        tokens[byte] = literal_token(pp, TOKEN_NUMBER, text, strlen(text), NO_LOCATION);
    }
    return tokens;
}

void continue_embedding(Preprocessor *pp) {
    Embedding *embedding = &pp->embedding;
    TokenList *batch = acquire_list(pp);
    for (unsigned i = 0; i < BYTES_PER_BATCH && embedding->next < embedding->end; i++) {
        append_token(pp, batch, embedding->byte_tokens[*embedding->next++]);
        if (embedding->next < embedding->end)
            append_token(pp, batch, (Token){.kind = TOKEN_COMMA});
    }
    Frame *frame = push_list(pp, batch);
    frame->shift = embedding->location;
    frame->kind = embedding->next < embedding->end ? FRAME_EMBED : FRAME_TOKENS;
}

static void push_clause(Preprocessor *pp, EmbedRequest *request, EmbedParameter parameter) {
    if (request->clauses[parameter])
        push_list(pp, request->clauses[parameter]);
    request->clauses[parameter] = NULL;
}

// Frames are read in the reverse of the order in which they are pushed.
static void push_contents(Preprocessor *pp, EmbedRequest *request, Location location) {
    if (!request->size) {
        push_clause(pp, request, EMBED_IF_EMPTY);
        return;
    }
    const Token *byte_tokens = pp->embedding.byte_tokens ? pp->embedding.byte_tokens : make_byte_tokens(pp);
    pp->embedding = (Embedding){request->bytes, request->bytes + request->size, location, byte_tokens};
    push_clause(pp, request, EMBED_SUFFIX);
    continue_embedding(pp);
    push_clause(pp, request, EMBED_PREFIX);
}

void embed_directive(Preprocessor *pp, const Token *directive) {
    EmbedRequest request = {0};
    bool is_valid = read_request(pp, &request, TOKEN_END);
    abandon_directive(pp);
    if (is_valid && request.unknown.kind != TOKEN_END) {
        error_at(pp->context, request.unknown.location, "unknown embed parameter '%s'", request.unknown.name->text);
    } else if (is_valid && !request.file) {
        report_missing_header(pp, &request.header);
    } else if (is_valid) {
        list_dependency(pp, request.file, false);
        push_contents(pp, &request, directive->location);
    }
    release_request(pp, &request);
}
