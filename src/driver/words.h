// Between text and lists of words: separated values, quoting, and response files.
#pragma once

#include "support/buffer.h"
#include "support/context.h"

// The parts of `text` between separators.
StringVec split_text(Arena *arena, const char *text, char separator);
// Appends the words of `text`. White space separates them; quotes and backslashes protect it.
void split_words(Context *context, const char *text, StringVec *words);
// Appends a space and the word, in a way that both the shell and split_words read back.
void write_word(Buffer *line, const char *word);
// Replaces each @FILE by the words in that file.
StringVec expand_response_files(Context *context, const char *const *words, size_t count);
