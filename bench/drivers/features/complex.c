/* A Fourier transform, an escape-time fractal and Newton's method in complex arithmetic. */
#include <complex.h>

#include "driver.h"

enum { N = 1024 };
static double complex samples[N], twiddles[N];
static float complex small[N];

__attribute__((noinline)) static void transform(double complex *x) {
    for (int half = N / 2; half; half /= 2)
        for (int start = 0; start < N; start += 2 * half)
            for (int i = 0; i < half; i++) {
                double complex a = x[start + i], b = x[start + i + half];
                x[start + i] = a + b;
                x[start + i + half] = (a - b) * twiddles[i * (N / 2 / half)];
            }
}

__attribute__((noinline)) static int escape_time(double complex c) {
    double complex z = 0;
    int steps = 0;
    for (; steps < 100 && creal(z * conj(z)) < 4; steps++)
        z = z * z + c;
    return steps;
}

__attribute__((noinline)) static double complex cube_root_of_one(double complex z) {
    for (int i = 0; i < 12; i++)
        z -= (z * z * z - 1) / (3 * z * z);
    return z;
}

__attribute__((noinline)) static float complex correlate(const float complex *a, const float complex *b, int count) {
    float complex sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * conjf(b[i]);
    return sum;
}

int main(void) {
    for (int i = 0; i < N; i++)
        twiddles[i] = cexp(-2 * 3.141592653589793 * I * i / N);
    for (int round = 0; round < 6000; round++) {
        for (int i = 0; i < N; i++)
            small[i] = samples[i] = CMPLX(next_random() / 8388608.0 - 1, i / (double)N);
        for (int i = 0; i < 64; i++)
            mix(escape_time(samples[16 * i]) + (cimag(cube_root_of_one(samples[16 * i + 1])) > 0.5));
        for (int lag = 0; lag < 8; lag++)
            mix((int)crealf(correlate(small, small + lag, N - 8)));
        transform(samples);
        mix((int)creal(samples[round % N]));
    }
    return report();
}
