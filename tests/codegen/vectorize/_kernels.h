#include <stdint.h>
#include <stdlib.h>

#define EACH for (int i = 0; i < n; i++)

int weighted_sum(const int *a, int n) {
    int sum = 0;
    EACH sum += 3 * a[i] + 1;
    return sum;
}

void mix(int16_t *a, const int16_t *b, int n) {
    EACH {
        int sum = a[i] + b[i];
        a[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
    }
}

void to_pixels(uint8_t *a, const int *b, int n) {
    EACH a[i] = b[i] < 0 ? 0 : b[i] >= 256 ? 255 : b[i];
}

void average(uint8_t *a, const uint8_t *b, int n) {
    EACH a[i] = (a[i] + b[i] + 1) / 2;
}

int distance(const uint8_t *a, const uint8_t *b, int n) {
    int sum = 0;
    EACH sum += abs(a[i] - b[i]);
    return sum;
}

int dot(const int16_t *a, const int16_t *b, int n) {
    int sum = 0;
    EACH sum += a[i] * b[i];
    return sum;
}

int brightest(const uint8_t *a, int n) {
    int best = 0;
    EACH if (a[i] > best) best = a[i];
    return best;
}

void tenths(uint16_t *a, int n) {
    EACH a[i] /= 10;
}

void backward(int *a, int n) {
    while (n-- > 0)
        a[n] ^= 5;
}

void shift_points(float *a, float x, float y, float z, int n) {
    EACH {
        a[3 * i] += x;
        a[3 * i + 1] += y;
        a[3 * i + 2] += z;
    }
}

void keep_positive(int *a, const int *b, int n) {
    EACH if (b[i] > 0) a[i] = b[i];
}

void add_four(float *restrict a, const float *b) {
    a[0] += b[0] * 2;
    a[1] += 3 * b[1];
    a[2] += b[2] * 4;
    a[3] += b[3] * 5;
}

void add_four_that_may_overlap(float *a, const float *b) {
    a[0] += b[0];
    a[1] += b[1];
    a[2] += b[2];
    a[3] += b[3];
}

int dot_of_eight(const int16_t *a, const int16_t *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6] + a[7] * b[7];
}

int block_distance(const uint8_t *a, const uint8_t *b, long stride, int n) {
    int sum = 0;
    EACH for (int x = 0; x < 16; x++) sum += abs(a[i * stride + x] - b[i * stride + x]);
    return sum;
}

void scale_four(float *a, float by) {
    a[0] *= by;
    a[1] *= by;
    a[2] *= by;
    a[3] *= by;
}
