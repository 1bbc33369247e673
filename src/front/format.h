// What the two halves of -Wformat share: format.c finds the format strings of a call, format_string.c reads one.
#pragma once

#include "front/semantics.h"

typedef struct {
    FormatKind kind;
    const Expr *format;     // The argument, or the arm of it that gives `text`.
    const char *text;       // Ends in a zero byte.
    Expr *const *arguments; // Those that the format describes; null if they come in a va_list.
    uint32_t argument_count;
    uint32_t first_number; // Of the first of them in the call, from 1.
} FormatUse;

// Reports what is wrong with the conversions. Returns how many arguments they use; all of them after a mistake.
uint32_t inspect_format_string(Parser *parser, const FormatUse *use);
