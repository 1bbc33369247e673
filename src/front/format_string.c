// Reads a format of printf, scanf or strftime, with glibc's extensions, and checks the arguments against it.
// As in gcc, a signed type passes for its unsigned one, and any pointer for `void *`.
#include <ctype.h>

#include "front/format.h"
#include "support/sources.h"

typedef enum {
    LENGTH_NONE,
    LENGTH_CHAR,
    LENGTH_SHORT,
    LENGTH_LONG,
    LENGTH_LONG_LONG,
    LENGTH_LONG_DOUBLE,
    LENGTH_INTMAX,
    LENGTH_SIZE,
    LENGTH_PTRDIFF,
} Length;

typedef enum {
    TAKES_SIGNED,
    TAKES_UNSIGNED,
    TAKES_FLOATING,
    TAKES_CHAR,
    TAKES_STRING,
    TAKES_POINTER,
    TAKES_COUNT
} Takes;

typedef struct {
    const char *letters;
    Takes takes;
    const char *flags; // Those that printf allows, with '.' for a precision.
} Conversion;

static const Conversion conversions[] = {
    {"di", TAKES_SIGNED, "-+ 0'I."},   {"u", TAKES_UNSIGNED, "-0'I."},
    {"oxXbB", TAKES_UNSIGNED, "-0#."}, {"fFeEgGaA", TAKES_FLOATING, "-+ #0'I."},
    {"cC", TAKES_CHAR, "-"},           {"sS[", TAKES_STRING, "-."},
    {"p", TAKES_POINTER, "-"},         {"n", TAKES_COUNT, ""},
};

typedef struct {
    Parser *parser;
    const FormatUse *use;
    const char *start, *next; // The current conversion's `%`, and how far it has been read.
    uint32_t next_argument, most_used;
    bool has_failed; // The rest of the format is not checked.
} FormatReader;

// Points into the literal if it is spelled plainly enough up to there.
static Location conversion_location(const FormatReader *reader) {
    Location location = reader->use->format->first;
    const char *source = source_spelling(reader->parser->context, location);
    if (!source || *source != '"' || location_is_from_macro(location))
        return location;
    const char *p = source + 1;
    for (const char *text = reader->use->text; text < reader->start; text++, p++)
        if (*p == '\\' && p[1] && strchr("ntr\\\"", p[1]))
            p++;
        else if (*p != *text || *p == '"')
            return location;
    return *p == '%' ? location + (Location)(p - source) : location;
}

// For a format's "%.*s".
#define CONVERSION_TEXT(reader) (int)((reader)->next - (reader)->start), (reader)->start

static void fail(FormatReader *reader, const char *problem) {
    if (!reader->has_failed)
        warn(reader->parser, WARNING_FORMAT, conversion_location(reader), "%s in format", problem);
    reader->has_failed = true;
}

static bool accept_character(FormatReader *reader, char character) {
    bool found = *reader->next == character;
    reader->next += found;
    return found;
}

static void skip_digits(FormatReader *reader) {
    reader->next += strspn(reader->next, "0123456789");
}

// Reads `N$`, and gives N, or else zero.
static uint32_t read_position(FormatReader *reader) {
    uint32_t position = 0;
    const char *p = reader->next;
    for (; isdigit((unsigned char)*p); p++)
        position = MIN(position, UINT16_MAX) * 10 + (uint32_t)(*p - '0');
    if (*p != '$' || position == 0)
        return 0;
    reader->next = p + 1;
    return position;
}

static Length read_length(FormatReader *reader) {
    static const struct {
        char text[3];
        Length length;
    } lengths[] = {
        {"hh", LENGTH_CHAR},     {"h", LENGTH_SHORT},       {"ll", LENGTH_LONG_LONG}, {"l", LENGTH_LONG},
        {"q", LENGTH_LONG_LONG}, {"L", LENGTH_LONG_DOUBLE}, {"j", LENGTH_INTMAX},     {"z", LENGTH_SIZE},
        {"Z", LENGTH_SIZE},      {"t", LENGTH_PTRDIFF},
    };
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (strncmp(reader->next, lengths[i].text, strlen(lengths[i].text)) == 0) {
            reader->next += strlen(lengths[i].text);
            return lengths[i].length;
        }
    return LENGTH_NONE;
}

// Gives null after a mistake.
static const Conversion *read_letter(FormatReader *reader, Length *length) {
    char letter = *reader->next;
    if (!letter) {
        fail(reader, reader->next == reader->start + 1 ? "spurious trailing '%'" : "conversion lacks type at its end");
        return NULL;
    }
    reader->next++;
    if (letter == 'C' || letter == 'S')
        *length = LENGTH_LONG;
    for (const Conversion *conversion = conversions; conversion < conversions + COUNT_OF(conversions); conversion++)
        if (strchr(conversion->letters, letter) && (letter != '[' || reader->use->kind == FORMAT_SCANF))
            return conversion;
    const char *form = isprint((unsigned char)letter) ? "'%c'" : "'\\x%02x'";
    Arena *arena = &reader->parser->passing;
    fail(reader,
         arena_format(arena, "unknown conversion type character %s", arena_format(arena, form, (unsigned char)letter)));
    return NULL;
}

// ---- Types

// The signed one of an integer's pair of types. Plain char counts as signed char.
static TypeKind signed_kind(const Type *type) {
    TypeKind kind = type->kind == TYPE_ENUM ? type->base->kind : type->kind;
    if (kind < TYPE_CHAR || kind > TYPE_UNSIGNED_INT128)
        return kind;
    return kind == TYPE_CHAR ? TYPE_SIGNED_CHAR : kind - (kind - TYPE_SIGNED_CHAR) % 2;
}

static Type *integer_type(Parser *parser, Length length, bool is_unsigned) {
    static const TypeKind kinds[] = {
        [LENGTH_NONE] = TYPE_INT,  [LENGTH_CHAR] = TYPE_SIGNED_CHAR,    [LENGTH_SHORT] = TYPE_SHORT,
        [LENGTH_LONG] = TYPE_LONG, [LENGTH_LONG_LONG] = TYPE_LONG_LONG, [LENGTH_LONG_DOUBLE] = TYPE_LONG_LONG,
    };
    TypeKind kind = length == LENGTH_INTMAX ? integer_of_size(&parser->types, 8, false)->kind
                    : length >= LENGTH_SIZE ? parser->types.ptrdiff->kind
                                            : kinds[length];
    return basic_type(parser, kind + is_unsigned);
}

// The type of the value that is printed or read; for a string, of a character. Null if the length does not suit.
static Type *value_type(FormatReader *reader, Takes takes, Length length) {
    Parser *parser = reader->parser;
    bool is_scanf = reader->use->kind == FORMAT_SCANF;
    switch (takes) {
    case TAKES_FLOATING:
        if (length == LENGTH_LONG_DOUBLE)
            return basic_type(parser, TYPE_LONG_DOUBLE);
        if (length != LENGTH_NONE && length != LENGTH_LONG)
            return NULL;
        return basic_type(parser, is_scanf && length == LENGTH_NONE ? TYPE_FLOAT : TYPE_DOUBLE);
    case TAKES_CHAR:
    case TAKES_STRING:
        return length == LENGTH_NONE   ? basic_type(parser, TYPE_CHAR)
               : length == LENGTH_LONG ? parser->types.wchar
                                       : NULL;
    case TAKES_POINTER:
        return length == LENGTH_NONE ? parser->types.void_pointer : NULL;
    default:
        return integer_type(parser, length, takes == TAKES_UNSIGNED);
    }
}

static bool passes_for(const Type *type, const Type *wanted) {
    if (is_pointer(wanted))
        return is_void(wanted->base) ? is_pointer(type) || type->kind == TYPE_NULLPTR
                                     : is_pointer(type) && passes_for(type->base, wanted->base);
    return type->is_bit_field_type ? type->size == wanted->size : signed_kind(type) == signed_kind(wanted);
}

static void check_argument(FormatReader *reader, uint32_t position, const Type *wanted, bool is_written) {
    Parser *parser = reader->parser;
    const FormatUse *use = reader->use;
    uint32_t index = position ? position - 1 : reader->next_argument++;
    reader->most_used = MAX(reader->most_used, index + 1);
    if (!use->arguments || reader->has_failed)
        return;
    if (index >= use->argument_count) {
        warn(parser, WARNING_FORMAT, conversion_location(reader), "format '%.*s' expects a matching %s argument",
             CONVERSION_TEXT(reader), quoted(parser, wanted));
        return;
    }
    const Expr *argument = use->arguments[index];
    if (!passes_for(argument->type, wanted)) {
        underline(parser, argument);
        warn(parser, WARNING_FORMAT, conversion_location(reader),
             "format '%.*s' expects argument of type %s, but argument %u has type %s", CONVERSION_TEXT(reader),
             quoted(parser, wanted), use->first_number + index, quoted(parser, argument->type));
    } else if (is_written && (argument->type->base->qualifiers & QUALIFIER_CONST)) {
        underline(parser, argument);
        warn(parser, WARNING_FORMAT, conversion_location(reader), "format '%.*s' writes into a constant object",
             CONVERSION_TEXT(reader));
    }
}

// Reads the length and the letter. Gives null after a mistake.
static Type *read_type(FormatReader *reader, const Conversion **conversion) {
    Length length = read_length(reader);
    *conversion = read_letter(reader, &length);
    Type *type = *conversion ? value_type(reader, (*conversion)->takes, length) : NULL;
    if (!type)
        fail(reader, arena_format(&reader->parser->passing, "invalid length modifier '%.*s'", CONVERSION_TEXT(reader)));
    return type;
}

// ---- The three kinds of conversion

static void read_width(FormatReader *reader) {
    if (accept_character(reader, '*'))
        check_argument(reader, read_position(reader), basic_type(reader->parser, TYPE_INT), false);
    else
        skip_digits(reader);
}

// % [N$] flags [width] [.precision] [length] letter
static void read_printf_conversion(FormatReader *reader) {
    Types *types = &reader->parser->types;
    uint32_t position = read_position(reader);
    const char *flags = reader->next;
    size_t flag_count = strspn(flags, "-+ #0'I");
    reader->next += flag_count;
    read_width(reader);
    bool has_precision = accept_character(reader, '.');
    if (has_precision)
        read_width(reader);
    if (accept_character(reader, 'm'))
        return;
    const Conversion *conversion;
    Type *type = read_type(reader, &conversion);
    if (!type)
        return;
    if (strspn(flags, conversion->flags) < flag_count || (has_precision && !strchr(conversion->flags, '.')))
        warn(reader->parser, WARNING_FORMAT, conversion_location(reader),
             "a flag or precision has no meaning in '%.*s'", CONVERSION_TEXT(reader));
    bool is_indirect = conversion->takes == TAKES_STRING || conversion->takes == TAKES_COUNT;
    check_argument(reader, position, is_indirect ? pointer_to(types, type) : promoted_type(types, type),
                   conversion->takes == TAKES_COUNT);
}

// % [N$] [*] [width] [m] [length] letter, where the letter may be [set]
static void read_scanf_conversion(FormatReader *reader) {
    Types *types = &reader->parser->types;
    uint32_t position = read_position(reader);
    size_t flag_count = strspn(reader->next, "*'I");
    bool is_stored = !memchr(reader->next, '*', flag_count);
    reader->next += flag_count;
    skip_digits(reader);
    bool allocates = accept_character(reader, 'm');
    const Conversion *conversion;
    Type *type = read_type(reader, &conversion);
    if (!type)
        return;
    if (reader->next[-1] == '[') {
        accept_character(reader, '^');
        accept_character(reader, ']');
        reader->next += strcspn(reader->next, "]");
        if (!accept_character(reader, ']'))
            fail(reader, "no closing ']' for '%['");
    }
    if (is_stored)
        check_argument(reader, position, pointer_to(types, allocates ? pointer_to(types, type) : type), true);
}

// % flags [width] [E | O] letter
static void read_strftime_conversion(FormatReader *reader) {
    reader->next += strspn(reader->next, "_-0^#+");
    skip_digits(reader);
    reader->next += *reader->next == 'E' || *reader->next == 'O';
    if (*reader->next && strchr("aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%", *reader->next))
        reader->next++;
    else
        fail(reader, "unknown conversion");
}

uint32_t inspect_format_string(Parser *parser, const FormatUse *use) {
    FormatReader reader = {.parser = parser, .use = use, .next = use->text};
    if (!*use->text)
        warn(parser, WARNING_FORMAT_ZERO_LENGTH, use->format->first, "zero-length format string");
    while (!reader.has_failed && (reader.start = strchr(reader.next, '%'))) {
        reader.next = reader.start + 1;
        if (accept_character(&reader, '%'))
            continue;
        if (use->kind == FORMAT_PRINTF)
            read_printf_conversion(&reader);
        else if (use->kind == FORMAT_SCANF)
            read_scanf_conversion(&reader);
        else
            read_strftime_conversion(&reader);
    }
    return reader.has_failed ? use->argument_count : reader.most_used;
}
