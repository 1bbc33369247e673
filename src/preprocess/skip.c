// Passes over comments and whole lines. Most of a header is never made into tokens: it is comments, false groups and
// the bodies of unused macros.
#include <ctype.h>

#include "preprocess/internal.h"
#include "preprocess/unicode.h"

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v';
}

// As in gcc, blanks may stand between the backslash and the newline.
size_t splice_length(const char *p) {
    if (*p != '\\')
        return 0;
    size_t length = 1;
    while (is_blank(p[length]))
        length++;
    return p[length] == '\n' ? length + 1 : 0;
}

const char *skip_splices(const char *p) {
    for (size_t length; (length = splice_length(p));)
        p += length;
    return p;
}

// The backslash, if `newline` ends a splice; else null. Some other character lies before it in the file.
static const char *splice_ending_at(const char *newline) {
    if (*newline != '\n')
        return NULL;
    const char *p = newline - 1;
    while (is_blank(*p))
        p--;
    return *p == '\\' ? p : NULL;
}

// Looks for slashes rather than stars, which decorate many comments. `body` is just behind the opening star.
static const char *skip_block_comment(Preprocessor *pp, const char *start, const char *body, bool diagnose) {
    const Lexer *lexer = &pp->lexer;
    for (const char *slash = body; (slash = memchr(slash, '/', (size_t)(lexer->end - slash))); slash++) {
        const char *before = slash - 1;
        for (const char *splice; UNLIKELY(splice = splice_ending_at(before));)
            before = splice - 1;
        if (*before == '*' && before >= body)
            return slash + 1;
        if (diagnose && slash[1] == '*' && slash[2] != '/')
            warning_at(pp->context, WARNING_COMMENT, lexer_location(lexer, slash), "'/*' within a comment");
    }
    fatal_error(pp->context, lexer_location(lexer, start), "unterminated comment");
}

static const char *skip_line_comment(Preprocessor *pp, const char *start, bool diagnose) {
    const Lexer *lexer = &pp->lexer;
    for (const char *p = start; (p = memchr(p, '\n', (size_t)(lexer->end - p))); p++) {
        if (!splice_ending_at(p))
            return p;
        if (diagnose)
            warning_at(pp->context, WARNING_COMMENT, lexer_location(lexer, start), "multi-line comment");
        diagnose = false;
    }
    return lexer->end;
}

// In C89 two slashes can be valid only in a macro's body or before a star; elsewhere they were meant as a comment.
static bool is_comment_in_c89(Preprocessor *pp, const char *start, const char *body, bool diagnose) {
    Location location = lexer_location(&pp->lexer, start);
    if (location_is_system(pp->context, location))
        return true;
    if (*body == '*' || pp->lexer.in_directive)
        return false;
    if (diagnose)
        error_at(pp->context, location, "'//' comments are not allowed in C89");
    return true;
}

const char *skip_comment(Preprocessor *pp, const char *p, bool diagnose) {
    const char *second = UNLIKELY(p[1] == '\\') ? skip_splices(p + 1) : p + 1;
    if (*second == '*')
        return skip_block_comment(pp, p, second + 1, diagnose);
    if (*second == '/' && (pp->has_line_comments || is_comment_in_c89(pp, p, second + 1, diagnose)))
        return skip_line_comment(pp, p, diagnose);
    return p;
}

const char *skip_blanks(Preprocessor *pp, const char *p, bool across_lines) {
    for (;;) {
        while (is_blank(*p) || (*p == '\n' && across_lines))
            p++;
        const char *after = *p == '/' ? skip_comment(pp, p, false) : *p == '\\' ? skip_splices(p) : p;
        if (after == p)
            return p;
        p = after;
    }
}

// A literal that is not closed ends with its line.
static const char *skip_literal(const char *p, const char *end) {
    char quote = *p++;
    for (bool is_escaped = false;; p++) {
        if (*p == '\\')
            p = skip_splices(p);
        if (*p == '\n' || p >= end)
            return p;
        if (*p == quote && !is_escaped)
            return p + 1;
        is_escaped = *p == '\\' && !is_escaped;
    }
}

// Whether the quote at `p` is a digit separator: whether the word before it starts with a digit.
static bool is_in_number(const char *line, const char *p) {
    while (p > line && (digit_value(p[-1]) < 16 || p[-1] == '\'' || (p[-1] | 0x20) == 'x'))
        p--;
    return digit_value(*p) < 10 && (p == line || !(isalpha((unsigned char)p[-1]) || p[-1] == '_'));
}

const char *skip_line(Preprocessor *pp, const char *p) {
    static const bool needs_a_look[256] = {[0] = 1, ['\n'] = 1, ['/'] = 1, ['"'] = 1, ['\''] = 1, ['\\'] = 1};
    for (const char *line = p;;) {
        while (!needs_a_look[(unsigned char)*p])
            p++;
        if (LIKELY(*p == '\n') || p >= pp->lexer.end)
            return p;
        const char *after = p;
        if (*p == '/')
            after = skip_comment(pp, p, false);
        else if (*p == '\\')
            after = skip_splices(p);
        else if (*p && !(pp->is_c23 && *p == '\'' && is_in_number(line, p)))
            after = skip_literal(p, pp->lexer.end);
        p = MAX(after, p + 1);
    }
}
