// The number by which to multiply in place of dividing by a constant. divide.c explains the method.
#pragma once

#include "support/wide.h"

typedef struct {
    Wide multiplier;
    unsigned shift; // Of the high half of the product.
} Reciprocal;

// The least shift that serves dividends of `precision` bits. The divisor is below 2^63 and no power of two.
Reciprocal find_reciprocal(uint64_t divisor, unsigned bits, unsigned precision);
