// Response files: @FILE stands for the words in FILE.
#include <ctype.h>

#include "driver/command.h"
#include "driver/files.h"
#include "support/diagnostics.h"

// Ends a file that names itself. Real ones seldom nest at all.
enum { MAX_RESPONSE_FILES = 2000 };

typedef struct {
    Context *context;
    StringVec words;
    unsigned files_read;
} Expansion;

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

// As with gcc, a word whose file cannot be read stays as it is.
static void expand_word(Expansion *expansion, const char *word) {
    Context *context = expansion->context;
    Buffer contents = {.heap = &context->heap};
    if (word[0] != '@' || !read_whole_file(word + 1, &contents)) {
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
