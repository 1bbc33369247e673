// A sum over rows of a fixed length stays in a vector from row to row.
#include <stdint.h>
#include <stdlib.h>

__attribute__((noinline)) int distance(const uint8_t *a, const uint8_t *b, int rows) {
    int sum = rows;
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < 16; x++)
            sum += abs(a[20 * y + x] - b[20 * y + x]);
        sum += y;
    }
    return sum;
}

// Here the sum is wanted after each row.
__attribute__((noinline)) void running_sums(int *restrict sums, const uint8_t *a, int rows) {
    int sum = 0;
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < 16; x++)
            sum += a[20 * y + x];
        sums[y] = sum;
    }
}

int main(void) {
    static uint8_t a[400], zeros[400];
    int sums[20];
    for (int i = 0; i < 400; i++)
        a[i] = (uint8_t)(i / 20 * 13);
    running_sums(sums, a, 20);
    for (int rows = 1; rows <= 20; rows++) {
        int triangle = rows * (rows - 1) / 2;
        if (sums[rows - 1] != 16 * 13 * triangle || distance(a, zeros, rows) != sums[rows - 1] + triangle + rows)
            return 1;
    }
}
