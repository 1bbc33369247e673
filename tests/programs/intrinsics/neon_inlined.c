// Lanes that are constant only after inlining, or never; and vectors that live across calls in great numbers.
// target: aarch64
#include <arm_neon.h>

static inline int32x4_t moved(int32x4_t v, int from, int to) {
    return vsetq_lane_s32(vgetq_lane_s32(v, from), vextq_s32(v, v, from), to);
}

__attribute__((noinline)) static double clobber(double x) {
    __asm__ volatile("" : : : "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15");
    return x + 1;
}

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ALL(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3)
#define LOAD(n) int16x8_t v##n = vld1q_s16(numbers + 0##n);
#define STEP(n) v##n = vmlaq_laneq_s16(v##n, v##n, v##n, 0##n % 8);
#define STORE(n) vst1q_s16(out[0##n], v##n);

__attribute__((noinline)) static double crowded(const int16_t *numbers, int16_t (*out)[8], double x) {
    ALL(LOAD)
    ALL(STEP)
    x = clobber(x);
    ALL(STORE)
    return x;
}

// Several results, in a function whose wide integers are split.
static poly128_t odd_lanes(const int16_t *numbers) {
    return vreinterpretq_p128_s16(vld2q_s16(numbers).val[1]);
}

int main(int count, char **arguments) {
    (void)arguments;
    int32x4_t v = {10, 11, 12, 13};
    int32x4_t expected = {11, 12, 11, 10};
    if (!vminvq_u32(vceqq_s32(moved(v, 1, 2), expected) & vceqq_s32(moved(v, count, count + 1), expected)))
        return 1;
    int16_t numbers[40], out[32][8];
    for (int i = 0; i < 40; i++)
        numbers[i] = (int16_t)(i + count);
    if (crowded(numbers, out, count) != 2)
        return 2;
    for (int i = 0; i < 32; i++)
        for (int lane = 0; lane < 8; lane++)
            if (out[i][lane] != numbers[i + lane] * (1 + numbers[i + i % 8]))
                return 3;
    return odd_lanes(numbers) >> 112 != 16;
}
