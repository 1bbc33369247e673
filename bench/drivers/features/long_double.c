/* Sums, polynomials, a matrix product and conversions in long double. */
#include <math.h>

#include "driver.h"

enum { N = 48 };
static long double a[N][N], b[N][N], c[N][N];

__attribute__((noinline)) static long double compensated_sum(const long double *values, int count) {
    long double sum = 0, error = 0;
    for (int i = 0; i < count; i++) {
        long double term = values[i] - error, next = sum + term;
        error = (next - sum) - term;
        sum = next;
    }
    return sum;
}

__attribute__((noinline)) static long double polynomial(const long double *coefficients, int count, long double x) {
    long double result = 0;
    while (count--)
        result = result * x + coefficients[count];
    return result;
}

__attribute__((noinline)) static void multiply(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            long double sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

__attribute__((noinline)) static int escape_time(long double x0, long double y0) {
    long double x = 0, y = 0;
    int steps = 0;
    for (; steps < 200 && x * x + y * y < 4; steps++) {
        long double next = x * x - y * y + x0;
        y = 2 * x * y + y0;
        x = next;
    }
    return steps;
}

int main(void) {
    for (int round = 0; round < 250; round++) {
        for (int i = 0; i < N * N; i++) {
            a[i / N][i % N] = next_random() / 16777216.0L;
            b[i % N][i / N] = fabsl(a[i / N][i % N] - 0.5L);
        }
        multiply();
        for (int i = 0; i < N * 16; i++) {
            mix((uint32_t)(1000 * compensated_sum(c[i % N], N)));
            mix((uint32_t)(1000 * polynomial(b[i % N], N, a[0][i % N])));
            mix(escape_time(-a[1][i % N], b[2][i / N]));
        }
    }
    return report();
}
