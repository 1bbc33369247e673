// The lexer works on the file's bytes in place. Line splices are not removed beforehand: the scanners stop at one,
// and the rare token that a splice cuts is scanned again from a copy without it.
#include "preprocess/lexer.h"

#include "preprocess/unicode.h"

// clang-format off
const uint8_t character_classes[256] = {
    [' '] = CLASS_BLANK, ['\t'] = CLASS_BLANK, ['\f'] = CLASS_BLANK, ['\v'] = CLASS_BLANK, ['\n'] = CLASS_NEWLINE,
    ['a' ... 'z'] = CLASS_LETTER, ['A' ... 'Z'] = CLASS_LETTER, ['_'] = CLASS_LETTER, ['0' ... '9'] = CLASS_DIGIT,
    ['('] = CLASS_SINGLE, [')'] = CLASS_SINGLE, ['['] = CLASS_SINGLE, [']'] = CLASS_SINGLE, ['{'] = CLASS_SINGLE,
    ['}'] = CLASS_SINGLE, [','] = CLASS_SINGLE, [';'] = CLASS_SINGLE, ['?'] = CLASS_SINGLE, ['~'] = CLASS_SINGLE,
    [':'] = CLASS_OPERATOR, ['.'] = CLASS_OPERATOR, ['!'] = CLASS_OPERATOR, ['*'] = CLASS_OPERATOR,
    ['/'] = CLASS_OPERATOR, ['%'] = CLASS_OPERATOR, ['+'] = CLASS_OPERATOR, ['-'] = CLASS_OPERATOR,
    ['&'] = CLASS_OPERATOR, ['^'] = CLASS_OPERATOR, ['|'] = CLASS_OPERATOR, ['<'] = CLASS_OPERATOR,
    ['>'] = CLASS_OPERATOR, ['='] = CLASS_OPERATOR, ['#'] = CLASS_OPERATOR,
    ['"'] = CLASS_QUOTE, ['\''] = CLASS_QUOTE, ['$'] = CLASS_EXTENDED, [0x80 ... 0xff] = CLASS_EXTENDED,
    ['\\'] = CLASS_BACKSLASH,
};

const uint8_t single_punctuators[256] = {
    ['('] = TOKEN_LEFT_PAREN, [')'] = TOKEN_RIGHT_PAREN, ['['] = TOKEN_LEFT_BRACKET, [']'] = TOKEN_RIGHT_BRACKET,
    ['{'] = TOKEN_LEFT_BRACE, ['}'] = TOKEN_RIGHT_BRACE, [','] = TOKEN_COMMA, [';'] = TOKEN_SEMICOLON,
    ['?'] = TOKEN_QUESTION, ['~'] = TOKEN_TILDE, [':'] = TOKEN_COLON, ['.'] = TOKEN_DOT, ['!'] = TOKEN_BANG,
    ['*'] = TOKEN_STAR, ['/'] = TOKEN_SLASH, ['%'] = TOKEN_PERCENT, ['+'] = TOKEN_PLUS, ['-'] = TOKEN_MINUS,
    ['&'] = TOKEN_AMPERSAND, ['^'] = TOKEN_CARET, ['|'] = TOKEN_PIPE, ['<'] = TOKEN_LESS, ['>'] = TOKEN_GREATER,
    ['='] = TOKEN_ASSIGN, ['#'] = TOKEN_HASH,
};

// What a punctuator becomes when `=` follows it, and when its own character does.
static const uint8_t with_equals[TOKEN_KIND_COUNT] = {
    [TOKEN_STAR] = TOKEN_STAR_ASSIGN, [TOKEN_SLASH] = TOKEN_SLASH_ASSIGN, [TOKEN_PERCENT] = TOKEN_PERCENT_ASSIGN,
    [TOKEN_PLUS] = TOKEN_PLUS_ASSIGN, [TOKEN_MINUS] = TOKEN_MINUS_ASSIGN, [TOKEN_AMPERSAND] = TOKEN_AMPERSAND_ASSIGN,
    [TOKEN_CARET] = TOKEN_CARET_ASSIGN, [TOKEN_PIPE] = TOKEN_PIPE_ASSIGN, [TOKEN_BANG] = TOKEN_NOT_EQUAL,
    [TOKEN_SHIFT_LEFT] = TOKEN_SHIFT_LEFT_ASSIGN, [TOKEN_SHIFT_RIGHT] = TOKEN_SHIFT_RIGHT_ASSIGN,
    [TOKEN_LESS] = TOKEN_LESS_EQUAL, [TOKEN_GREATER] = TOKEN_GREATER_EQUAL, [TOKEN_ASSIGN] = TOKEN_EQUAL_EQUAL,
};
static const uint8_t doubled[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = TOKEN_PLUS_PLUS, [TOKEN_MINUS] = TOKEN_MINUS_MINUS, [TOKEN_AMPERSAND] = TOKEN_AND_AND,
    [TOKEN_PIPE] = TOKEN_OR_OR, [TOKEN_LESS] = TOKEN_SHIFT_LEFT, [TOKEN_GREATER] = TOKEN_SHIFT_RIGHT,
    [TOKEN_COLON] = TOKEN_COLON_COLON, [TOKEN_HASH] = TOKEN_HASH_HASH,
};
// clang-format on

static inline const char *text_token(Preprocessor *pp, TokenKind kind, const char *start, const char *end,
                                     Token *token) {
    size_t length = (size_t)(end - start);
    token->kind = kind;
    token->short_length = (uint16_t)MIN(length, LONG_TOKEN);
    token->text = LIKELY(length < LONG_TOKEN) ? start : literal_token(pp, kind, start, length, NO_LOCATION).text;
    return end;
}

// The length of the `$`, UTF-8 sequence or universal character name at `p`, if an identifier may hold it.
static size_t extended_character(const Preprocessor *pp, const char *p, uint32_t *code) {
    *code = '$';
    if (*p == '$')
        return pp->has_dollars;
    size_t length = *p == '\\' ? universal_character_name(p, code) : utf8_sequence(p, code);
    return length && is_identifier_character(*code) ? length : 0;
}

static bool is_alphanumeric(char byte) {
    return class_of(byte) == CLASS_LETTER || class_of(byte) == CLASS_DIGIT;
}

static const char *scan_number(Preprocessor *pp, const char *start, Token *token) {
    const char *p = start + 1;
    for (;;) {
        while (is_alphanumeric(*p) || *p == '.')
            p++;
        if (LIKELY(class_of(*p) < CLASS_OPERATOR))
            break;
        uint32_t code;
        size_t more;
        if (*p == '+' || *p == '-')
            more = (p[-1] | 0x20) == 'e' || ((p[-1] | 0x20) == 'p' && pp->has_line_comments);
        else if (*p == '\'')
            more = pp->is_c23 && is_alphanumeric(p[1]) ? 2 : 0;
        else
            more = class_of(*p) >= CLASS_EXTENDED ? extended_character(pp, p, &code) : 0;
        if (!more)
            break;
        p += more;
    }
    return text_token(pp, TOKEN_NUMBER, start, p, token);
}

// A literal that is not closed becomes one stray token, up to the end of its line.
static const char *scan_literal(Preprocessor *pp, const char *start, const char *quote, Token *token) {
    for (const char *p = quote + 1;; p++) {
        if (*p == *quote)
            return text_token(pp, *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER, start, p + 1, token);
        if (*p == '\\' && !splice_length(p) && !splice_length(p + 1))
            p++;
        else if (*p == '\n' || (*p == '\\' && splice_length(p)))
            return text_token(pp, TOKEN_STRAY, start, p, token);
    }
}

static bool is_literal_prefix(const Preprocessor *pp, const char *start, const char *quote) {
    if (quote == start + 1)
        return *start == 'L' || (pp->has_unicode_literals && (*start == 'u' || *start == 'U'));
    return quote == start + 2 && start[0] == 'u' && start[1] == '8' &&
           (*quote == '"' ? pp->has_unicode_literals : pp->is_c23);
}

// Any identifier, a literal with a prefix, or a stray character.
static const char *scan_word(Preprocessor *pp, const char *start, Token *token) {
    Buffer *spelling = &pp->spelling;
    spelling->size = 0;
    const char *p = start;
    uint32_t code;
    for (size_t length; (length = is_alphanumeric(*p) ? 1 : extended_character(pp, p, &code)); p += length)
        add_utf8(spelling, length == 1 ? (uint32_t)*p : code);
    if (p == start)
        return text_token(pp, TOKEN_STRAY, start, start + MAX(utf8_sequence(start, &code), 1), token);
    if (class_of(*p) == CLASS_QUOTE && is_literal_prefix(pp, start, p))
        return scan_literal(pp, start, p, token);
    token->kind = TOKEN_IDENTIFIER;
    token->name = intern(pp->context, spelling->bytes, spelling->size);
    return p;
}

static const char *scan_digraph(const char *p, Token *token) {
    static const struct {
        char text[5];
        uint8_t kind;
    } digraphs[] = {
        {"%:%:", TOKEN_HASH_HASH},   {"%:", TOKEN_HASH},       {"<:", TOKEN_LEFT_BRACKET},
        {":>", TOKEN_RIGHT_BRACKET}, {"<%", TOKEN_LEFT_BRACE}, {"%>", TOKEN_RIGHT_BRACE},
    };
    for (size_t i = 0; i < COUNT_OF(digraphs); i++) {
        size_t length = strlen(digraphs[i].text);
        if (memcmp(p, digraphs[i].text, length) == 0) {
            token->kind = digraphs[i].kind;
            token->flags |= TOKEN_DIGRAPH;
            return p + length + (token->kind == TOKEN_HASH && p[2] == '%' && splice_length(p + 3));
        }
    }
    return p + 1;
}

static inline const char *scan_operator(Preprocessor *pp, const char *p, Token *token) {
    TokenKind kind = single_punctuators[(unsigned char)*p];
    token->kind = kind;
    if (class_of(p[1]) != CLASS_OPERATOR)
        return *p == '.' && class_of(p[1]) == CLASS_DIGIT ? scan_number(pp, p, token) : p + 1;
    if (p[0] == '-' && p[1] == '>') {
        token->kind = TOKEN_ARROW;
        return p + 2;
    }
    const char *end = p + 1;
    if (*end == *p && doubled[kind]) {
        kind = doubled[kind];
        end++;
    }
    if (*end == '=' && with_equals[kind]) {
        kind = with_equals[kind];
        end++;
    }
    token->kind = kind;
    if (end > p + 1)
        return end;
    if (p[0] == '.' && p[1] == '.' && p[2] == '.') {
        token->kind = TOKEN_ELLIPSIS;
        return p + 3;
    }
    // Stopping at the splice makes the caller scan again without it.
    if (p[0] == '.' && p[1] == '.' && splice_length(p + 2))
        return p + 2;
    return pp->has_digraphs && (*p == '<' || *p == '%' || *p == ':') ? scan_digraph(p, token) : end;
}

static ALWAYS_INLINE const char *scan_inline(Preprocessor *pp, const char *p, Token *token) {
    switch (class_of(*p)) {
    case CLASS_OPERATOR:
        return scan_operator(pp, p, token);
    case CLASS_SINGLE:
        token->kind = single_punctuators[(unsigned char)*p];
        return p + 1;
    case CLASS_LETTER: {
        const char *end = scan_plain_identifier(pp->names, p, token);
        return end ? end : scan_word(pp, p, token);
    }
    case CLASS_DIGIT:
        return scan_number(pp, p, token);
    case CLASS_QUOTE:
        return scan_literal(pp, p, p, token);
    default:
        return scan_word(pp, p, token);
    }
}

const char *scan_token(Preprocessor *pp, const char *text, Token *token) {
    return scan_inline(pp, text, token);
}

// The scanner stopped at a backslash, at `end`. If that is a splice which may cut the token, scans it again.
static const char *scan_across_splices(Preprocessor *pp, const char *start, const char *end, Token *token) {
    const char *after = skip_splices(end);
    bool may_hold_blanks = token->kind == TOKEN_STRAY || class_of(*start) == CLASS_OPERATOR;
    if (after == end || class_of(*start) == CLASS_SINGLE || token->kind == TOKEN_STRING ||
        (!may_hold_blanks && class_of(*after) == CLASS_BLANK))
        return end;

    Buffer line = {.heap = &pp->context->heap};
    bool has_quote = false;
    for (const char *p = start; p < pp->lexer.end && *p != '\n'; p = skip_splices(p + 1)) {
        has_quote |= class_of(*p) == CLASS_QUOTE;
        if (!has_quote && class_of(*p) == CLASS_BLANK)
            break;
        buffer_add_byte(&line, *p);
    }
    buffer_add_repeated(&line, '\n', SOURCE_PADDING);
    size_t length = (size_t)(scan_token(pp, line.bytes, token) - line.bytes);
    keep_token_text(pp, token);
    buffer_free(&line);

    end = start + 1;
    while (--length)
        end = skip_splices(end) + 1;
    return end;
}

static void finish_token(Lexer *lexer, const char *start, const char *end, Token *token) {
    token->location = lexer_location(lexer, start);
    lexer->cursor = end;
    lexer->flags = 0;
}

void lex_from(Preprocessor *pp, const char *p, unsigned flags, Token *token) {
    Lexer *lexer = &pp->lexer;
    for (;;) {
        const char *after;
        if (class_of(*p) == CLASS_BLANK) {
            p = skip_spaces(p + 1);
            flags |= TOKEN_AFTER_SPACE;
        } else if (*p == '\n' && !lexer->in_directive) {
            p = skip_spaces(p + 1);
            flags = TOKEN_STARTS_LINE;
        } else if (*p == '/' && (after = skip_comment(pp, p, true)) != p) {
            if (UNLIKELY(pp->keep_comments) && !lexer->in_directive && !pp->stops_at_file_end) {
                token->flags = (uint8_t)flags;
                finish_token(lexer, p, text_token(pp, TOKEN_COMMENT, p, after, token), token);
                return;
            }
            p = after;
            flags |= TOKEN_AFTER_SPACE;
        } else if (*p == '\n' || (!*p && p >= lexer->end)) {
            *token = (Token){.kind = TOKEN_END, .flags = (uint8_t)flags};
            finish_token(lexer, p, p, token);
            return;
        } else if (*p == '\\' && (after = skip_splices(p)) != p) {
            p = after;
        } else if (UNLIKELY(!*p)) {
            warning_at(pp->context, WARNING_OTHER, lexer_location(lexer, p), "null character ignored");
            while (!*p && p < lexer->end)
                p++;
            flags |= TOKEN_AFTER_SPACE;
        } else {
            break;
        }
    }
    token->flags = (uint8_t)flags;
    const char *end = scan_inline(pp, p, token);
    if (UNLIKELY(*end == '\\'))
        end = scan_across_splices(pp, p, end, token);
    finish_token(lexer, p, end, token);
}

void lex(Preprocessor *pp, Token *token) {
    lex_inline(pp, token);
}

void report_stray_token(Preprocessor *pp, const Token *token) {
    Spelling spelling = token_spelling(token);
    size_t prefix = strspn(spelling.text, "LUu8");
    unsigned char first = (unsigned char)spelling.text[0];
    if (prefix < spelling.length && class_of(spelling.text[prefix]) == CLASS_QUOTE)
        error_at(pp->context, token->location, "missing terminating %c character", spelling.text[prefix]);
    else if (spelling.length == 1 && (first < ' ' || first > '~'))
        error_at(pp->context, token->location, "stray '\\%o' in program", first);
    else
        error_at(pp->context, token->location, "stray '%.*s' in program", SPELLED(token));
}
