#include "lto/linker_options.h"

#include "support/context.h"

// The options whose value is a symbol that the linker itself uses. That of -defsym is an assignment.
static const char *const symbol_options[] = {
    "-e", "-entry", "-u", "-undefined", "-require-defined", "-init", "-fini", "-defsym", "-export-dynamic-symbol",
};

// The value of `-name=value` or `-name value`; null if the word is something else.
static const char *option_value(const char *word, const char *next, const char *name) {
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0)
        return NULL;
    return word[length] == '=' ? word + length + 1 : word[length] ? NULL : next;
}

static void expose_names(Context *context, const char *text, Link *link) {
    while (text && *text) {
        size_t length = strcspn(text, "=+- ");
        expose_name(context, link, arena_string(&context->arena, text, length));
        text += length + (text[length] != '\0');
    }
}

bool read_linker_options(Context *context, const StringVec *words, Link *link) {
    bool is_relocatable = false;
    expose_name(context, link, "_start");
    expose_name(context, link, "main");
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i] + (strncmp(words->items[i], "--", 2) == 0);
        const char *next = i + 1 < words->count ? words->items[i + 1] : NULL;
        const char *wrapped = option_value(word, next, "-wrap");
        if (wrapped)
            VEC_PUSH(&context->arena, link->wrapped, wrapped);
        const char *assignment = option_value(word, next, "-defsym");
        if (assignment)
            VEC_PUSH(&context->arena, link->assigned,
                     arena_string(&context->arena, assignment, strcspn(assignment, "= ")));
        for (size_t j = 0; j < COUNT_OF(symbol_options); j++)
            expose_names(context, option_value(word, next, symbol_options[j]), link);
        is_relocatable |= strcmp(word, "-r") == 0 || strcmp(word, "-relocatable") == 0;
        link->allows_duplicates |= strcmp(word, "-allow-multiple-definition") == 0 || strcmp(word, "muldefs") == 0 ||
                                   strcmp(word, "-zmuldefs") == 0;
    }
    return is_relocatable;
}
