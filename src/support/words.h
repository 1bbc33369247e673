// Text, eight bytes at a time. Hosts are little-endian, so the first byte is the lowest.
#pragma once

#include "support/base.h"

#define EACH_BYTE(value) (0x0101010101010101u * (uint64_t)(value))

static inline uint64_t load_word(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}
