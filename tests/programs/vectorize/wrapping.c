// A loop whose index or counter might wrap is vectorized for the case that it does not.
#include <stdint.h>

__attribute__((noinline)) void add_ring(int *restrict to, const int *ring, uint8_t first, int n) {
    for (int i = 0; i < n; i++)
        to[i] += ring[(uint8_t)(first + i)];
}

__attribute__((noinline)) void add_one(int *a, uint8_t first, int n) {
    for (uint8_t i = first; n-- > 0; i++)
        a[i] += 1;
}

// From 1 it steps over 254 and 255, and wraps.
__attribute__((noinline)) unsigned sum_thirds(const unsigned *a, uint8_t first, int bound) {
    unsigned sum = 0;
    for (uint8_t i = first; i < bound; i += 3)
        sum += *a++;
    return sum;
}

int main(void) {
    static int ring[512], sums[512];
    static unsigned ones[512];
    for (int i = 0; i < 512; i++) {
        ring[i] = i;
        ones[i] = 1;
    }
    add_ring(sums, ring, 200, 100);
    add_ring(sums + 100, ring, 10, 100);
    for (int i = 0; i < 200; i++)
        if (sums[i] != (i < 100 ? (200 + i) % 256 : i - 90))
            return 1;
    add_one(ring, 200, 100);
    for (int i = 0; i < 512; i++)
        if (ring[i] != i + (i < 44 || (i >= 200 && i < 256)))
            return 2;
    return sum_thirds(ones, 0, 200) != 67 || sum_thirds(ones, 1, 254) != 170 ? 3 : 0;
}
