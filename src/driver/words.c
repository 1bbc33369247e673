#include "driver/words.h"

#include <ctype.h>
#include <errno.h>

#include "driver/files.h"
#include "support/diagnostics.h"

// Ends a file that names itself. Real ones seldom nest at all.
enum { MAX_RESPONSE_FILES = 2000 };

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%"

typedef struct {
    Context *context;
    StringVec words;
    unsigned files_read;
} Expansion;

StringVec split_text(Arena *arena, const char *text, char separator) {
    StringVec parts = {0};
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        VEC_PUSH(arena, parts, arena_string(arena, text, (size_t)(end - text)));
    VEC_PUSH(arena, parts, text);
    return parts;
}

// Appends the word that starts at `text`, and returns its end.
static const char *read_word(const char *text, Buffer *word) {
    char quote = 0;
    for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
        if (*text == '\\' && text[1])
            buffer_add_byte(word, *++text);
        else if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else
            buffer_add_byte(word, *text);
    }
    return text;
}

void split_words(Context *context, const char *text, StringVec *words) {
    Buffer word = {.heap = &context->heap};
    while (*(text += strspn(text, " \t\n\r\f\v"))) {
        word.size = 0;
        text = read_word(text, &word);
        VEC_PUSH(&context->arena, *words, arena_string(&context->arena, word.bytes, word.size));
    }
    buffer_free(&word);
}

void write_word(Buffer *line, const char *word) {
    bool is_plain = word[0] && !word[strspn(word, PLAIN_CHARACTERS)];
    buffer_add_string(line, is_plain ? " " : " \"");
    for (; *word; word++) {
        if (strchr("\"\\$`", *word))
            buffer_add_byte(line, '\\');
        buffer_add_byte(line, *word);
    }
    buffer_add_string(line, is_plain ? "" : "\"");
}

// As with gcc, a word whose file cannot be read stays as it is, unless it names a folder.
static void expand_word(Expansion *expansion, const char *word) {
    Context *context = expansion->context;
    Buffer contents = {.heap = &context->heap};
    if (word[0] != '@' || !read_whole_file(word + 1, &contents)) {
        if (word[0] == '@' && errno == EISDIR)
            fatal_error(context, NO_LOCATION, "%s: %s", word + 1, strerror(errno));
        VEC_PUSH(&context->arena, expansion->words, word);
        return;
    }
    if (++expansion->files_read > MAX_RESPONSE_FILES)
        fatal_error(context, NO_LOCATION, "more than %d response files; does '%s' name itself?", MAX_RESPONSE_FILES,
                    word + 1);
    StringVec inner = {0};
    split_words(context, buffer_string(&contents), &inner);
    VEC_EACH (const char *, each, inner)
        expand_word(expansion, *each);
    buffer_free(&contents);
}

StringVec expand_response_files(Context *context, const char *const *words, size_t count) {
    Expansion expansion = {.context = context};
    for (size_t i = 0; i < count; i++)
        expand_word(&expansion, words[i]);
    return expansion.words;
}
