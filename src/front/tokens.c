// The parser's view of the token stream: keywords, one token of look-ahead, and recovery from syntax errors.
#include "front/syntax.h"

#include "front/builtin.h"
#include "preprocess/preprocessor.h"
#include "support/sources.h"

typedef enum { ALWAYS, SINCE_C99, C99_OR_GNU, GNU_ONLY, C23_OR_GNU, SINCE_C23 } Availability;

typedef struct {
    const char *spelling;
    uint8_t keyword;
    uint8_t availability;
} KeywordRow;

// clang-format off
static const KeywordRow keywords[] = {
    {"void", KEYWORD_VOID, ALWAYS}, {"char", KEYWORD_CHAR, ALWAYS}, {"int", KEYWORD_INT, ALWAYS},
    {"short", KEYWORD_SHORT, ALWAYS}, {"long", KEYWORD_LONG, ALWAYS}, {"unsigned", KEYWORD_UNSIGNED, ALWAYS},
    {"signed", KEYWORD_SIGNED, ALWAYS}, {"__signed", KEYWORD_SIGNED, ALWAYS}, {"__signed__", KEYWORD_SIGNED, ALWAYS},
    {"_Bool", KEYWORD_BOOL, ALWAYS}, {"bool", KEYWORD_BOOL, SINCE_C23},
    {"__int128", KEYWORD_INT128, ALWAYS}, {"__int128__", KEYWORD_INT128, ALWAYS}, {"_BitInt", KEYWORD_BIT_INT, ALWAYS},
    {"float", KEYWORD_FLOAT, ALWAYS}, {"double", KEYWORD_DOUBLE, ALWAYS},
    {"_Float16", KEYWORD_FLOAT16, ALWAYS}, {"_Float32", KEYWORD_FLOAT32, ALWAYS},
    {"_Float32x", KEYWORD_FLOAT32X, ALWAYS}, {"_Float64", KEYWORD_FLOAT64, ALWAYS},
    {"_Float64x", KEYWORD_FLOAT64X, ALWAYS}, {"_Float128", KEYWORD_FLOAT128, ALWAYS},
    {"_Decimal32", KEYWORD_DECIMAL, ALWAYS}, {"_Decimal64", KEYWORD_DECIMAL, ALWAYS},
    {"_Decimal128", KEYWORD_DECIMAL, ALWAYS},
    {"__seg_fs", KEYWORD_ADDRESS_SPACE, ALWAYS}, {"__seg_gs", KEYWORD_ADDRESS_SPACE, ALWAYS},
    {"_Complex", KEYWORD_COMPLEX, ALWAYS}, {"__complex", KEYWORD_COMPLEX, ALWAYS},
    {"__complex__", KEYWORD_COMPLEX, ALWAYS},
    {"struct", KEYWORD_STRUCT, ALWAYS}, {"union", KEYWORD_UNION, ALWAYS}, {"enum", KEYWORD_ENUM, ALWAYS},
    {"typeof", KEYWORD_TYPEOF, C23_OR_GNU}, {"__typeof", KEYWORD_TYPEOF, ALWAYS},
    {"__typeof__", KEYWORD_TYPEOF, ALWAYS}, {"typeof_unqual", KEYWORD_TYPEOF_UNQUAL, SINCE_C23},
    {"__typeof_unqual__", KEYWORD_TYPEOF_UNQUAL, ALWAYS}, {"__auto_type", KEYWORD_AUTO_TYPE, ALWAYS},
    {"const", KEYWORD_CONST, ALWAYS}, {"__const", KEYWORD_CONST, ALWAYS}, {"__const__", KEYWORD_CONST, ALWAYS},
    {"volatile", KEYWORD_VOLATILE, ALWAYS}, {"__volatile", KEYWORD_VOLATILE, ALWAYS},
    {"__volatile__", KEYWORD_VOLATILE, ALWAYS},
    {"restrict", KEYWORD_RESTRICT, SINCE_C99}, {"__restrict", KEYWORD_RESTRICT, ALWAYS},
    {"__restrict__", KEYWORD_RESTRICT, ALWAYS}, {"_Atomic", KEYWORD_ATOMIC, ALWAYS},
    {"__attribute", KEYWORD_ATTRIBUTE, ALWAYS}, {"__attribute__", KEYWORD_ATTRIBUTE, ALWAYS},
    {"_Alignas", KEYWORD_ALIGNAS, ALWAYS}, {"alignas", KEYWORD_ALIGNAS, SINCE_C23},

    {"typedef", KEYWORD_TYPEDEF, ALWAYS}, {"extern", KEYWORD_EXTERN, ALWAYS}, {"static", KEYWORD_STATIC, ALWAYS},
    {"auto", KEYWORD_AUTO, ALWAYS}, {"register", KEYWORD_REGISTER, ALWAYS}, {"constexpr", KEYWORD_CONSTEXPR, SINCE_C23},
    {"_Thread_local", KEYWORD_THREAD_LOCAL, ALWAYS}, {"__thread", KEYWORD_THREAD_LOCAL, ALWAYS},
    {"thread_local", KEYWORD_THREAD_LOCAL, SINCE_C23},
    {"inline", KEYWORD_INLINE, C99_OR_GNU}, {"__inline", KEYWORD_INLINE, ALWAYS}, {"__inline__", KEYWORD_INLINE, ALWAYS},
    {"_Noreturn", KEYWORD_NORETURN, ALWAYS},
    {"_Static_assert", KEYWORD_STATIC_ASSERT, ALWAYS}, {"static_assert", KEYWORD_STATIC_ASSERT, SINCE_C23},

    {"if", KEYWORD_IF, ALWAYS}, {"else", KEYWORD_ELSE, ALWAYS}, {"while", KEYWORD_WHILE, ALWAYS},
    {"do", KEYWORD_DO, ALWAYS}, {"for", KEYWORD_FOR, ALWAYS}, {"switch", KEYWORD_SWITCH, ALWAYS},
    {"case", KEYWORD_CASE, ALWAYS}, {"default", KEYWORD_DEFAULT, ALWAYS}, {"goto", KEYWORD_GOTO, ALWAYS},
    {"break", KEYWORD_BREAK, ALWAYS}, {"continue", KEYWORD_CONTINUE, ALWAYS}, {"return", KEYWORD_RETURN, ALWAYS},
    {"asm", KEYWORD_ASM, GNU_ONLY}, {"__asm", KEYWORD_ASM, ALWAYS}, {"__asm__", KEYWORD_ASM, ALWAYS},
    {"__label__", KEYWORD_LABEL, ALWAYS},

    {"sizeof", KEYWORD_SIZEOF, ALWAYS}, {"_Alignof", KEYWORD_ALIGNOF, ALWAYS}, {"alignof", KEYWORD_ALIGNOF, SINCE_C23},
    {"__alignof", KEYWORD_ALIGNOF, ALWAYS}, {"__alignof__", KEYWORD_ALIGNOF, ALWAYS},
    {"__extension__", KEYWORD_EXTENSION, ALWAYS},
    {"__real", KEYWORD_REAL, ALWAYS}, {"__real__", KEYWORD_REAL, ALWAYS},
    {"__imag", KEYWORD_IMAG, ALWAYS}, {"__imag__", KEYWORD_IMAG, ALWAYS},
    {"true", KEYWORD_TRUE, SINCE_C23}, {"false", KEYWORD_FALSE, SINCE_C23}, {"nullptr", KEYWORD_NULLPTR, SINCE_C23},
    {"__func__", KEYWORD_FUNC, ALWAYS}, {"__FUNCTION__", KEYWORD_FUNC, ALWAYS},
    {"__PRETTY_FUNCTION__", KEYWORD_FUNC, ALWAYS}, {"_Generic", KEYWORD_GENERIC, ALWAYS},

    {"__builtin_va_arg", KEYWORD_VA_ARG, ALWAYS},
    {"__builtin_offsetof", KEYWORD_OFFSETOF, ALWAYS},
    {"__builtin_types_compatible_p", KEYWORD_TYPES_COMPATIBLE, ALWAYS},
    {"__builtin_choose_expr", KEYWORD_CHOOSE_EXPR, ALWAYS},
    {"__builtin_convertvector", KEYWORD_CONVERT_VECTOR, ALWAYS},
    {"__builtin_complex", KEYWORD_BUILTIN_COMPLEX, ALWAYS},
    {"__builtin_tgmath", KEYWORD_TGMATH, ALWAYS},
    {"__builtin_classify_type", KEYWORD_CLASSIFY_TYPE, ALWAYS},
    {"__builtin_has_attribute", KEYWORD_HAS_ATTRIBUTE, ALWAYS},
};
// clang-format on

static bool is_available(const Options *options, Availability availability) {
    bool is_c99 = options->standard >= STD_C99, is_c23 = options->standard >= STD_C23;
    switch (availability) {
    case SINCE_C99:
        return is_c99;
    case C99_OR_GNU:
        return is_c99 || options->asm_keywords;
    case GNU_ONLY:
        return options->asm_keywords;
    case C23_OR_GNU:
        return is_c23 || options->asm_keywords;
    case SINCE_C23:
        return is_c23;
    default:
        return true;
    }
}

void define_reserved_names(Context *context) {
    if (intern_string(context, keywords[0].spelling)->keyword)
        return;
    for (const KeywordRow *row = keywords; row != keywords + COUNT_OF(keywords); row++)
        if (is_available(&context->options, row->availability))
            intern_string(context, row->spelling)->keyword = row->keyword;
    define_builtins(context);
}

int has_builtin_query(Context *context, Name *name) {
    define_reserved_names(context);
    return name->builtin || name->keyword >= KEYWORD_VA_ARG;
}

// ---- Reading ----

static inline void read_token(Parser *parser, Token *token) {
    preprocessor_next(parser->preprocessor, token);
    while (UNLIKELY(token->kind == TOKEN_PRAGMA)) {
        handle_pragma(parser, token);
        preprocessor_next(parser->preprocessor, token);
    }
    if (token->kind == TOKEN_IDENTIFIER && token->name->keyword)
        token->kind = token->name->keyword;
}

void advance(Parser *parser) {
    parser->previous = parser->token.location;
    if (LIKELY(!parser->has_next)) {
        read_token(parser, &parser->token);
    } else if (!parser->is_unwinding) {
        parser->token = parser->next;
        parser->has_next = false;
    }
}

const Token *peek(Parser *parser) {
    if (!parser->has_next)
        read_token(parser, &parser->next);
    parser->has_next = true;
    return parser->is_unwinding ? &parser->token : &parser->next;
}

void *pop_list(Parser *parser, Arena *arena, uint32_t base) {
    uint32_t count = parser->stack.count - base;
    void **items = NEW_UNSET_ARRAY(arena, void *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = parser->stack.items[base + i];
    parser->stack.count = base;
    return items;
}

// ---- Syntax errors ----

void unwind(Parser *parser) {
    if (parser->is_unwinding)
        return;
    parser->is_unwinding = true;
    parser->had_next = parser->has_next;
    parser->has_next = true;
    parser->resume = parser->token;
    parser->token.kind = TOKEN_END;
}

void syntax_error(Parser *parser, const char *what) {
    enum { LONGEST_QUOTED_TOKEN = 40 };
    Spelling found = token_spelling(&parser->token);
    if (at(parser, TOKEN_END))
        report(parser, parser->previous, "expected %s at end of input", what);
    else
        report(parser, parser->token.location, "expected %s before '%.*s'", what,
               (int)MIN(found.length, LONGEST_QUOTED_TOKEN), found.text);
    unwind(parser);
}

static bool is_on_later_line(Parser *parser) {
    SourcePosition before = source_position(parser->context, parser->previous);
    SourcePosition here = source_position(parser->context, parser->token.location);
    return before.path != here.path || before.line < here.line;
}

void report_missing(Parser *parser, TokenKind kind) {
    // A semicolon left off the end of a line, or of a block, is the whole of the mistake.
    if (kind == TOKEN_SEMICOLON && !at(parser, TOKEN_END) && !at(parser, TOKEN_LEFT_BRACE) &&
        (at(parser, TOKEN_RIGHT_BRACE) || is_on_later_line(parser))) {
        report(parser, location_after(parser->context, parser->previous), "expected ';'");
        return;
    }
    if (!parser->is_unwinding)
        syntax_error(parser, arena_format(&parser->context->arena, "'%s'", punctuator_spelling(kind)));
    if (kind == TOKEN_RIGHT_BRACE)
        parser->unclosed_braces++;
}

Name *expect_identifier(Parser *parser) {
    if (!at(parser, TOKEN_IDENTIFIER)) {
        syntax_error(parser, "an identifier");
        return NULL;
    }
    Name *name = parser->token.name;
    advance(parser);
    return name;
}

// Stops behind a semicolon or a block of the list that recovers, or before that list's closing brace.
static void skip_to_boundary(Parser *parser, uint32_t depth, uint32_t semicolons) {
    bool ends_with_block = depth == 0;
    while (!at(parser, TOKEN_END)) {
        TokenKind kind = parser->token.kind;
        if (kind == TOKEN_RIGHT_BRACE && depth == 0)
            return;
        advance(parser);
        depth += (kind == TOKEN_LEFT_BRACE) - (kind == TOKEN_RIGHT_BRACE);
        if (depth != 0)
            continue;
        // The head of a `for` has evidently ended, although it lacks a semicolon.
        if (kind == TOKEN_RIGHT_PAREN && (is_word(&parser->token) || at(parser, TOKEN_LEFT_BRACE)))
            semicolons = 0;
        bool continues = at(parser, KEYWORD_ELSE);
        if (kind == TOKEN_SEMICOLON && semicolons)
            semicolons--;
        else if (kind == TOKEN_SEMICOLON && !continues)
            return;
        continues |= at(parser, TOKEN_SEMICOLON) || at(parser, TOKEN_COMMA) || at(parser, TOKEN_RIGHT_PAREN);
        if (kind == TOKEN_RIGHT_BRACE && ends_with_block && !continues)
            return;
    }
}

void recover(Parser *parser) {
    parser->is_unwinding = false;
    parser->has_recovered = true;
    parser->has_next = parser->had_next;
    parser->token = parser->resume;
    skip_to_boundary(parser, parser->unclosed_braces, parser->unread_semicolons);
    parser->unclosed_braces = 0;
    parser->unread_semicolons = 0;
    // Whatever else is open at the end of the input has been reported with this error.
    if (at(parser, TOKEN_END))
        unwind(parser);
}
