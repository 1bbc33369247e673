// Loops that the random ones do not reach, each against the same loop with a volatile counter.
#include <stdint.h>
#include <string.h>

enum { COUNT = 150, SIZE = 8 * COUNT + 64 };
typedef void Loop(void *a, void *b, int n, unsigned k);

#define DEFINE(name, counter, A, B, ...) \
    static void name(void *first, void *second, int n, unsigned k) { \
        A *a = first; \
        B *b = second; \
        for (counter i = 0; i < n; i++) { \
            __VA_ARGS__; \
        } \
    }
#define LOOP(name, ...) DEFINE(name, int, __VA_ARGS__) DEFINE(name##_slowly, volatile int, __VA_ARGS__)
#define PAIR(name) {name, name##_slowly}

typedef union {
    float number;
    uint32_t bits;
} Float;

LOOP(sum_in_memory, unsigned, unsigned, *a += b[i], b[i] ^= k)
LOOP(last_in_memory, unsigned, unsigned, unsigned old = b[i]; b[i] = old - *a; *a = old)
LOOP(lower, uint16_t, uint16_t, unsigned m = b[i]; a[i] = m >= k ? m - k : 0)
LOOP(round_up, uint8_t, uint8_t, a[i] = (a[i] + 1 + b[i]) >> 1)
LOOP(ranges, uint8_t, uint8_t, switch (b[i]) {
    case 10 ... 90: a[i] = k; break;
    case 200 ... 255: a[i] += 3; break;
    default: a[i] = b[i];
})
LOOP(maybe_set, unsigned, unsigned, unsigned t; if (b[i] & 1) t = b[i] * 5; a[i] = b[i] & 1 ? t + 1 : k)
LOOP(pointers, char *, uint8_t, a[i] = b[i] & 1 ? (char *)b + i : NULL)
LOOP(bits, uint32_t, uint32_t, a[i] = (Float){(float)(int)(b[i] >> 9)}.bits ^ k)
LOOP(short_products, int, int, a[i] = (b[i] >> 17) * (a[i] >> 20))

int main(void) {
    static Loop *const loops[][2] = {PAIR(sum_in_memory), PAIR(last_in_memory), PAIR(lower), PAIR(round_up),
                                     PAIR(ranges), PAIR(maybe_set), PAIR(pointers), PAIR(bits), PAIR(short_products)};
    static _Alignas(8) unsigned char bytes[2 * SIZE], results[2][2 * SIZE];
    static const int distances[] = {SIZE, 0, 8, 40};
    for (unsigned loop = 0; loop < sizeof loops / sizeof *loops; loop++) {
        for (int n = 0; n < COUNT; n++) {
            for (int slowly = 0; slowly < 2; slowly++) {
                for (unsigned i = 0; i < sizeof bytes; i++)
                    bytes[i] = (unsigned char)((i + n) * 2654435761u >> 13);
                loops[loop][slowly](bytes + distances[n % 7 % 4], bytes, n, 700u * n);
                memcpy(results[slowly], bytes, sizeof bytes);
            }
            if (memcmp(results[0], results[1], sizeof bytes) != 0)
                return 1 + loop;
        }
    }
}
