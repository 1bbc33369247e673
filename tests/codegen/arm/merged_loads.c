// Loads that become one are no better aligned than they were, and `vldr` and `ldrd` fault at an odd halfword.
// target: arm
// flags: -O2

// function: float_of_halves
// check: ldr\s
// check-not: vldr
float float_of_halves(const unsigned short *halves) {
    unsigned bits = halves[0] | (unsigned)halves[1] << 16;
    float number;
    __builtin_memcpy(&number, &bits, sizeof number);
    return number * 2;
}

// function: wide_of_halves
// check-not: ldrd|ldm
unsigned long long wide_of_halves(const unsigned short *halves) {
    return halves[0] | (unsigned long long)halves[1] << 16 | (unsigned long long)halves[2] << 32 |
           (unsigned long long)halves[3] << 48;
}

// function: wide_of_words
// check: ldrd
unsigned long long wide_of_words(const unsigned *words) { return words[0] | (unsigned long long)words[1] << 32; }
