#include "driver/make_rule.h"

enum { RULE_WIDTH = 76 };

const char *quote_for_make(Arena *arena, const char *path) {
    char *quoted = arena_allocate(arena, 2 * strlen(path) + 1);
    char *end = quoted;
    for (const char *at = path; *at; at++) {
        bool is_blank = *at == ' ' || *at == '\t';
        // Backslashes mean something to make only before a blank.
        for (const char *before = at; is_blank && before > path && before[-1] == '\\'; before--)
            *end++ = '\\';
        if (is_blank || *at == '#')
            *end++ = '\\';
        if (*at == '$')
            *end++ = '$';
        // No quoting keeps a line break inside a name, and it must not start a line of the makefile.
        *end++ = *at == '\n' ? '?' : *at;
    }
    *end = '\0';
    return quoted;
}

static void add_word(Buffer *out, size_t *column, const char *word) {
    size_t length = strlen(word);
    if (*column && *column + length >= RULE_WIDTH) {
        buffer_add_string(out, " \\\n ");
        *column = 1;
    } else if (*column) {
        buffer_add_byte(out, ' ');
        ++*column;
    }
    buffer_add(out, word, length);
    *column += length;
}

// Make takes ./x and x for different files in some places, so the shorter name is used.
static const char *without_leading_dots(const char *path) {
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return path;
}

void write_make_rule(Buffer *out, Arena *arena, const DependencySettings *settings, const char *default_target,
                     const Dependency *dependencies, uint32_t count) {
    size_t column = 0;
    VEC_EACH (const char *, target, settings->targets)
        add_word(out, &column, *target);
    if (!settings->targets.count)
        add_word(out, &column, quote_for_make(arena, without_leading_dots(default_target)));
    buffer_add_byte(out, ':');

    StringVec headers = {0};
    for (uint32_t i = 0; i < count; i++) {
        bool is_skipped = dependencies[i].is_system && settings->skip_system_headers;
        if (is_skipped || strcmp(dependencies[i].path, "<stdin>") == 0)
            continue;
        const char *name = quote_for_make(arena, without_leading_dots(dependencies[i].path));
        add_word(out, &column, name);
        if (i > 0 && settings->phony_targets)
            VEC_PUSH(arena, headers, name);
    }
    buffer_add_byte(out, '\n');
    VEC_EACH (const char *, header, headers)
        buffer_format(out, "%s:\n", *header);
}
