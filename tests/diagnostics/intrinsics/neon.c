// target: aarch64
#include <arm_acle.h>
#include <arm_neon.h>

int16_t lane(int16x4_t a) {
    return vget_lane_s16(a, 4); // error: must be from 0 to 3
}

int8x8_t count(int16x8_t a) {
    return vshrn_n_s16(a, 9); // error: must be from 1 to 8
}

int8x8_t types(int8x8_t a, int8x16_t b) {
    return vadd_s8(a, b); // error: int8x8_t
}
