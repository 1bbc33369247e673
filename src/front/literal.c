// Gives numbers, character constants and string literals their types and values (C17 6.4.4 and 6.4.5).
#include "front/syntax.h"

#include "preprocess/number.h"
#include "preprocess/unicode.h"

// ---- Numbers ----

static Expr *reject_suffix(Parser *parser, const Token *token, const char *suffix, const char *kind) {
    report(parser, token->location, "invalid suffix '%.*s' on %s constant",
           (int)(token->text + token_length(token) - suffix), suffix, kind);
    return new_error(parser, token->location);
}

static Expr *make_imaginary(Parser *parser, Expr *part) {
    note_extension(parser, part->location, "an imaginary constant");
    return new_constant(parser, complex_of(&parser->types, part->type), &(Constant){.imaginary = part->bits},
                        part->location);
}

// Null for an unknown suffix, and the error type for a decimal floating one.
static Type *floating_suffix_type(const Parser *parser, const char *text, size_t length) {
    static const struct {
        char text[5];
        uint8_t kind;
    } suffixes[] = {
        {"", TYPE_DOUBLE},       {"f", TYPE_FLOAT},     {"l", TYPE_LONG_DOUBLE}, {"f16", TYPE_FLOAT16},
        {"f32", TYPE_FLOAT32},   {"f64", TYPE_FLOAT64}, {"f128", TYPE_FLOAT128}, {"f32x", TYPE_FLOAT32X},
        {"f64x", TYPE_FLOAT64X}, {"q", TYPE_FLOAT128},  {"w", TYPE_LONG_DOUBLE}, {"d", TYPE_DOUBLE},
        {"df", TYPE_ERROR},      {"dd", TYPE_ERROR},    {"dl", TYPE_ERROR},
    };
    char suffix[sizeof suffixes[0].text] = {0};
    if (length >= sizeof suffix)
        return NULL;
    for (size_t i = 0; i < length; i++)
        suffix[i] = lower_case(text[i]);
    for (unsigned i = 0; i < COUNT_OF(suffixes); i++)
        if (!memcmp(suffix, suffixes[i].text, sizeof suffix))
            return basic_type(parser, suffixes[i].kind);
    return NULL;
}

static Expr *decode_floating(Parser *parser, const Token *token, bool is_hexadecimal) {
    const char *text = token->text, *end = text + token_length(token);
    Wide bits;
    FloatStatus status = 0;
    size_t length = float_parse(FLOAT_DOUBLE, text, token_length(token), &bits, &status);
    if (!length) {
        report(parser, token->location, "malformed floating constant '%.*s'", (int)(end - text), text);
        return new_error(parser, token->location);
    }
    // The imaginary unit may come before or after the rest of the suffix.
    const char *suffix = text + length;
    bool is_imaginary = suffix < end && (is_imaginary_suffix(*suffix) || is_imaginary_suffix(end[-1]));
    Type *type = floating_suffix_type(parser, suffix + (is_imaginary && is_imaginary_suffix(*suffix)),
                                      (size_t)(end - suffix) - is_imaginary);
    if (!type)
        return reject_suffix(parser, token, suffix, "a floating");
    if (is_error_type(type)) {
        report(parser, token->location, "decimal floating constants are not supported");
        return new_error(parser, token->location);
    }
    if (is_hexadecimal)
        note_feature(parser, STD_C99, token->location, "a hexadecimal floating constant");
    if (type->format != FLOAT_DOUBLE) {
        status = 0;
        float_parse(type->format, text, length, &bits, &status);
    }
    if (status & FLOAT_OVERFLOW)
        warn(parser, WARNING_OVERFLOW, token->location, "floating constant is too large for %s", quoted(parser, type));
    else if ((status & FLOAT_UNDERFLOW) && float_is_zero(type->format, bits))
        warn(parser, WARNING_OVERFLOW, token->location, "floating constant is rounded to zero");
    Expr *expr = new_float(parser, type, bits, token->location);
    return is_imaginary ? make_imaginary(parser, expr) : expr;
}

// The first type of the list in C17 6.4.4.1 that holds the value.
static Type *integer_constant_type(Parser *parser, const Token *token, const Number *number) {
    Wide value = number->value;
    bool is_c89 = parser->options->standard < STD_C99;
    for (unsigned kind = TYPE_INT + 2 * number->long_count; kind <= TYPE_LONG_LONG; kind += 2) {
        unsigned bits = basic_type(parser, kind)->bits;
        if (!number->is_unsigned && wide_fits(value, bits - 1, false))
            return basic_type(parser, kind);
        if ((number->is_unsigned || number->radix != 10 || (is_c89 && kind != TYPE_INT)) &&
            wide_fits(value, bits, false))
            return basic_type(parser, kind + 1);
    }
    if (value.high) {
        warn(parser, WARNING_CONSTRAINT, token->location, "integer constant is too large for its type");
        return basic_type(parser, TYPE_UNSIGNED_LONG_LONG);
    }
    warn(parser, WARNING_CONSTRAINT, token->location, "integer constant is so large that it is unsigned");
    return basic_type(parser, basic_type(parser, TYPE_INT128) ? TYPE_INT128 : TYPE_UNSIGNED_LONG_LONG);
}

static Expr *finish_integer(Parser *parser, const Token *token, const Number *number) {
    unsigned bits = MAX(WIDE_BITS - wide_leading_zeros(number->value), 1) + !number->is_unsigned;
    if (number->is_huge || (number->is_bit_precise && bits > widest_bit_int(&parser->types))) {
        report(parser, token->location, "integer constant is too large for any type");
        return new_error(parser, token->location);
    }
    if (number->long_count == 2)
        warn(parser, WARNING_LONG_LONG, token->location, "a 'long long' constant is a C99 feature");
    Type *type = number->is_bit_precise ? bit_int_type(&parser->types, bits, number->is_unsigned)
                                        : integer_constant_type(parser, token, number);
    Expr *expr = new_integer(parser, type, number->value, token->location);
    return number->is_imaginary ? make_imaginary(parser, expr) : expr;
}

static Expr *decode_number(Parser *parser, const Token *token) {
    Number number = scan_integer(token);
    if (number.form == NUMBER_FLOATING)
        return decode_floating(parser, token, number.radix == 16);
    if (number.form == NUMBER_BAD_SUFFIX)
        return reject_suffix(parser, token, number.suffix, "an integer");
    if (number.form == NUMBER_BAD_DIGIT) {
        report(parser, token->location, "invalid digit '%u' in %s constant", number.largest_digit,
               number.radix == 8 ? "an octal" : "a binary");
        return new_error(parser, token->location);
    }
    if (number.radix == 2)
        note_feature(parser, STD_C23, token->location, "a binary constant");
    bool has_suffix = number.suffix != token->text + token_length(token);
    if (LIKELY(!has_suffix && !number.is_huge && !number.value.high && number.value.low <= INT32_MAX))
        return new_int(parser, (int)number.value.low, token->location);
    return finish_integer(parser, token, &number);
}

// The value of a decimal constant that is short enough to be an int and has no suffix, as most are; else -1.
static int short_decimal(const Token *token) {
    enum { SAFE_DIGITS = 9 };
    if (token->short_length > SAFE_DIGITS || (token->text[0] == '0' && token->short_length > 1))
        return -1;
    int value = 0;
    for (unsigned i = 0; i < token->short_length; i++) {
        unsigned digit = (unsigned)(token->text[i] - '0');
        if (digit > 9)
            return -1;
        value = value * 10 + (int)digit;
    }
    return value;
}

Expr *parse_number(Parser *parser) {
    int value = short_decimal(&parser->token);
    Expr *expr = value >= 0 ? new_int(parser, value, parser->token.location) : decode_number(parser, &parser->token);
    advance(parser);
    return expr;
}

// ---- Characters and strings ----

typedef enum { PREFIX_NONE, PREFIX_UTF8, PREFIX_UTF16, PREFIX_UTF32, PREFIX_WIDE } Prefix;

static Prefix prefix_of(const Token *token) {
    switch (token->text[0]) {
    case 'L':
        return PREFIX_WIDE;
    case 'U':
        return PREFIX_UTF32;
    case 'u':
        return token->text[1] == '8' ? PREFIX_UTF8 : PREFIX_UTF16;
    default:
        return PREFIX_NONE;
    }
}

static Type *element_type(const Parser *parser, Prefix prefix) {
    switch (prefix) {
    case PREFIX_WIDE:
        return parser->types.wchar;
    case PREFIX_UTF32:
        return basic_type(parser, TYPE_UNSIGNED);
    case PREFIX_UTF16:
        return basic_type(parser, TYPE_UNSIGNED_SHORT);
    default:
        return basic_type(parser, prefix == PREFIX_UTF8 && parser->options->standard >= STD_C23 ? TYPE_UNSIGNED_CHAR
                                                                                                : TYPE_CHAR);
    }
}

static void add_unit(Buffer *out, uint32_t unit, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        buffer_add_byte(out, (int)(unit >> 8 * i & 0xff));
}

static void add_code_point(Buffer *out, uint32_t code, unsigned size) {
    enum { FIRST_SUPPLEMENTARY = 0x10000, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10 };
    if (size == 1) {
        add_utf8(out, code);
    } else if (size == 2 && code >= FIRST_SUPPLEMENTARY) {
        add_unit(out, HIGH_SURROGATE + ((code - FIRST_SUPPLEMENTARY) >> SURROGATE_BITS), size);
        add_unit(out, LOW_SURROGATE + (code & low_mask(SURROGATE_BITS)), size);
    } else {
        add_unit(out, code, size);
    }
}

static void decode_escape(Parser *parser, const char **text, unsigned size, Location location) {
    const char *start = *text;
    char letter = start[1];
    uint32_t code = decode_character(text, false);
    int length = (int)(*text - start);
    if (lower_case(letter) == 'u') {
        if (length == 2)
            report(parser, location, "invalid universal character name");
        add_code_point(&parser->text, code, size);
        return;
    }
    if (letter == 'x' && length == 2)
        report(parser, location, "'\\x' is followed by no hexadecimal digit");
    else if (code > low_mask(8 * size))
        warn(parser, WARNING_CONSTRAINT, location, "escape sequence '%.*s' is out of range", length, start);
    else if (!strchr("abeEfnrtvx01234567\\'\"?([{%", letter))
        warn(parser, WARNING_CONSTRAINT, location, "unknown escape sequence '\\%c'", letter);
    else if (lower_case(letter) == 'e')
        note_extension(parser, location, "the escape sequence '\\e'");
    add_unit(&parser->text, code, size);
}

// Appends what stands between the token's quotes to the parser's text, in units of `size` bytes.
static void decode_quoted(Parser *parser, const Token *token, unsigned size) {
    const char *text = token->text, *end = text + token_length(token) - 1;
    while (*text++ != *end) {
    }
    while (text < end) {
        if (*text == '\\') {
            decode_escape(parser, &text, size, token->location);
        } else if (size > 1) {
            add_code_point(&parser->text, decode_character(&text, true), size);
        } else {
            const char *escape = memchr(text, '\\', (size_t)(end - text)), *stop = escape ? escape : end;
            buffer_add(&parser->text, text, (size_t)(stop - text));
            text = stop;
        }
    }
}

Expr *parse_character(Parser *parser) {
    Token token = parser->token;
    Prefix prefix = prefix_of(&token);
    Type *type = element_type(parser, prefix);
    parser->text.size = 0;
    decode_quoted(parser, &token, (unsigned)type->size);
    const uint8_t *bytes = (const uint8_t *)parser->text.bytes;
    size_t count = parser->text.size / type->size;
    if (count == 0)
        report(parser, token.location, "empty character constant");
    else if (count > (prefix == PREFIX_NONE ? basic_type(parser, TYPE_INT)->size : 1))
        warn(parser, WARNING_OTHER, token.location, "character constant is too long for its type");
    else if (count > 1)
        warn(parser, WARNING_MULTICHAR, token.location, "multi-character character constant");
    // Plain characters are packed first to last; of wide ones the last counts.
    uint64_t value = 0;
    for (size_t i = 0; count && i < (prefix == PREFIX_NONE ? count : type->size); i++)
        value = value << 8 | bytes[prefix == PREFIX_NONE ? i : parser->text.size - 1 - i];
    advance(parser);
    if (prefix != PREFIX_NONE)
        return new_integer(parser, type, wide_from_unsigned(value), token.location);
    return new_int(parser, (int)(count == 1 && !type->is_unsigned ? sign_extend(value, 8) : sign_extend(value, 32)),
                   token.location);
}

// Joins adjacent literals in the parser's text, with a terminator, and returns the type of their elements.
static Type *read_strings(Parser *parser) {
    Prefix prefix = PREFIX_NONE;
    for (parser->strings.count = 0; at(parser, TOKEN_STRING); advance(parser)) {
        Prefix own = prefix_of(&parser->token);
        if (own != PREFIX_NONE && prefix != PREFIX_NONE && own != prefix)
            report(parser, parser->token.location, "cannot join string literals that have different prefixes");
        prefix = own == PREFIX_NONE ? prefix : own;
        VEC_PUSH(&parser->context->arena, parser->strings, parser->token);
    }
    Type *element = element_type(parser, prefix);
    parser->text.size = 0;
    VEC_EACH (Token, token, parser->strings)
        decode_quoted(parser, token, (unsigned)element->size);
    add_unit(&parser->text, 0, (unsigned)element->size);
    return element;
}

Expr *parse_string(Parser *parser) {
    Location location = parser->token.location;
    Type *element = read_strings(parser);
    if (warning_options(parser->context)->enabled[WARNING_WRITE_STRINGS] == CHOICE_ON)
        element = qualified_type(&parser->types, element, QUALIFIER_CONST);
    Expr *expr = new_string_node(parser, element, parser->text.bytes, parser->text.size, location);
    expr->last = parser->previous;
    return expr;
}

const char *parse_text(Parser *parser) {
    Location location = parser->token.location;
    if (!at(parser, TOKEN_STRING)) {
        syntax_error(parser, "a string literal");
        return "";
    }
    if (read_strings(parser)->size > 1)
        report(parser, location, "a wide string literal is not allowed here");
    return arena_copy(&parser->context->arena, parser->text.bytes, parser->text.size);
}
