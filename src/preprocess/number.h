// Takes an integer constant apart (C17 6.4.4.1), for the parser and for #if.
#pragma once

#include "preprocess/token.h"
#include "support/wide.h"

typedef enum { NUMBER_INTEGER, NUMBER_FLOATING, NUMBER_BAD_DIGIT, NUMBER_BAD_SUFFIX } NumberForm;

typedef struct {
    Wide value;
    const char *suffix;
    uint8_t form; // NumberForm. Of a floating constant, only the radix is known.
    uint8_t radix, largest_digit, long_count;
    bool is_huge; // The value needs more than 128 bits.
    bool is_unsigned, is_bit_precise, is_imaginary;
} Number;

Number scan_integer(const Token *token);

// Exact for letters; other characters become no letter.
static inline char lower_case(char character) {
    return (char)(character | 0x20);
}

static inline bool is_imaginary_suffix(char character) {
    return lower_case(character) == 'i' || lower_case(character) == 'j';
}
