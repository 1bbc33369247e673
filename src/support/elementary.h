// The C library's elementary functions on constants, correctly rounded, and the same on every host.
#pragma once

#include "support/softfloat.h"

typedef enum {
    ELEMENTARY_EXP,
    ELEMENTARY_EXP2,
    ELEMENTARY_LOG,
    ELEMENTARY_LOG2,
    ELEMENTARY_LOG10,
    ELEMENTARY_SIN,
    ELEMENTARY_COS,
    ELEMENTARY_TAN,
    ELEMENTARY_ASIN,
    ELEMENTARY_ACOS,
    ELEMENTARY_ATAN,
    ELEMENTARY_CBRT,
    // These take two arguments.
    ELEMENTARY_ATAN2,
    ELEMENTARY_HYPOT,
    ELEMENTARY_POW,
    ELEMENTARY_COUNT
} Elementary;

// Of the function for `double`.
extern const char *const elementary_names[ELEMENTARY_COUNT];

// Fails where the library might set errno, or where the result is too near a tie to tell which way it rounds; and for
// FLOAT_QUAD, in which the work is done. A result counts as inexact.
bool evaluate_elementary(Elementary function, FloatFormat format, Wide a, Wide b, Wide *result);
