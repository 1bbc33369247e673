/* Modular powers, a 128-bit generator, multi-word products and comparisons. */
#include "driver.h"

typedef unsigned __int128 Wide;
enum { WORDS = 32 };

__attribute__((noinline)) static uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
    uint64_t result = 1;
    for (; exponent; exponent >>= 1, base = (Wide)base * base % modulus)
        if (exponent & 1)
            result = (Wide)result * base % modulus;
    return result;
}

__attribute__((noinline)) static void multiply(uint64_t *product, const uint64_t *a, const uint64_t *b) {
    memset(product, 0, 2 * WORDS * sizeof *product);
    for (int i = 0; i < WORDS; i++) {
        Wide carry = 0;
        for (int j = 0; j < WORDS; j++) {
            carry += (Wide)a[i] * b[j] + product[i + j];
            product[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
        product[i + WORDS] = (uint64_t)carry;
    }
}

__attribute__((noinline)) static __int128 spread(const uint64_t *words) {
    __int128 least = 0, greatest = 0;
    for (int i = 0; i + 1 < 2 * WORDS; i++) {
        __int128 value = (__int128)(int64_t)words[i] * (int64_t)words[i + 1] >> (words[i] & 127);
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
    }
    return greatest / 10 - least / 10;
}

int main(void) {
    Wide state = 1;
    uint64_t words[2 * WORDS], product[2 * WORDS];
    for (int round = 0; round < 150000; round++) {
        for (int i = 0; i < 2 * WORDS; i++) {
            state = state * ((Wide)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645) + 1;
            words[i] = (uint64_t)(state >> 64) ^ (uint64_t)state;
        }
        multiply(product, words, words + WORDS);
        mix((uint32_t)power(product[3], product[9], product[17] | 1));
        mix((uint32_t)(spread(product) >> 40));
    }
    return report();
}
