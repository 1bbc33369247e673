// The tokens of the IR's text form. Spaces and `;` comments separate them; a line's end is a token.
#pragma once

#include "ir/words.h"

typedef struct {
    Context *context;
    const char *path;
    const char *next;
    uint32_t line;
} IrScanner;

_Noreturn void ir_scan_fail(const IrScanner *scanner, const char *expected);

// The next character that is no space.
char ir_scan_peek(IrScanner *scanner);
// Takes the punctuation or the whole word, if it is next.
bool ir_scan_accept(IrScanner *scanner, const char *text);
void ir_scan_expect(IrScanner *scanner, const char *text);
void ir_scan_blank_lines(IrScanner *scanner);

// Letters, digits, `_` and `.`; or anything in quotes.
struct Name *ir_scan_name(IrScanner *scanner);
char *ir_scan_string(IrScanner *scanner, uint64_t *size);
// Decimal with or without a sign, or hexadecimal.
Wide ir_scan_wide(IrScanner *scanner);
int64_t ir_scan_number(IrScanner *scanner);
// A number that starts with its sign, or else zero.
int64_t ir_scan_offset(IrScanner *scanner);
IrType ir_scan_type(IrScanner *scanner);
// The bits of as many of the table's words as are next.
uint32_t ir_scan_words(IrScanner *scanner, const IrWord *words);
