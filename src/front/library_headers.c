// Which standard header declares a name, for the message when a program has forgotten to include it.
#include "front/internal.h"

// Each name has a space on both sides.
static const struct {
    const char *header, *names;
} headers[] = {
    {"assert.h", " assert static_assert "},
    {"ctype.h", " isalnum isalpha isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper "},
    {"errno.h", " errno EDOM EINVAL ENOENT ENOMEM ERANGE "},
    {"limits.h", " CHAR_BIT CHAR_MAX INT_MAX INT_MIN LLONG_MAX LONG_MAX LONG_MIN UCHAR_MAX UINT_MAX ULONG_MAX "},
    {"math.h", " atan atan2 ceil cos exp fabs floor fmod log log2 pow round sin sqrt tan INFINITY NAN "},
    {"stdarg.h", " va_arg va_copy va_end va_list va_start "},
    {"stdbool.h", " bool false true "},
    {"stddef.h", " offsetof ptrdiff_t size_t wchar_t NULL "},
    {"stdint.h", " int8_t int16_t int32_t int64_t intptr_t uint8_t uint16_t uint32_t uint64_t uintptr_t INT32_MAX "
                 "INT64_MAX SIZE_MAX UINT32_MAX UINT64_MAX "},
    {"stdio.h", " fclose fflush fgets fopen fprintf fputc fputs fread fwrite getchar perror printf putchar puts scanf "
                "snprintf sprintf sscanf stderr stdin stdout EOF FILE "},
    {"stdlib.h", " abort abs atoi calloc exit free getenv malloc qsort rand realloc srand strtod strtol EXIT_FAILURE "
                 "EXIT_SUCCESS "},
    {"string.h", " memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strerror strlen strncmp "
                 "strncpy strrchr strstr "},
    {"time.h", " clock clock_t time time_t "},
};

static const char *header_of(Parser *parser, const Name *name) {
    const char *word = arena_format(&parser->passing, " %s ", name->text);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (strstr(headers[i].names, word))
            return headers[i].header;
    return NULL;
}

const char *advise_on_name(Parser *parser, const Name *name, bool wants_type) {
    const char *header = header_of(parser, name);
    return header ? arena_format(&parser->passing, "; did you forget to include <%s>?", header)
                  : did_you_mean(parser, suggest_name(parser, name, wants_type));
}
