// Characters as the source writes them: UTF-8, universal character names and escape sequences.
#pragma once

#include "support/buffer.h"

// These return the length of the sequence at `text`, or zero if there is no valid one.
size_t utf8_sequence(const char *text, uint32_t *code);
size_t universal_character_name(const char *text, uint32_t *code);

void add_utf8(Buffer *buffer, uint32_t code);
// Whether a character beyond ASCII may be part of an identifier.
bool is_identifier_character(uint32_t code);
// 16 or more if the character is no hexadecimal digit.
unsigned digit_value(char character);
// Reads one character or escape sequence of a literal.
uint32_t decode_character(const char **text, bool decode_utf8);
