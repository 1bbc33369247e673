// flags: -O2 -march=armv8-a+crypto+crc
// target: aarch64
#include <arm_acle.h>
#include <arm_neon.h>

// function: halves_by_lane
// check: smull v\d+\.4s, v0\.4h, v1\.h\[1\]
// check: smull2 v\d+\.4s, v0\.8h, v1\.h\[1\]
// check: rshrn2 v0\.8h
// check-not: dup|ins|mov
int16x8_t halves_by_lane(int16x8_t a, int16x4_t factors) {
    int32x4_t low = vmull_lane_s16(vget_low_s16(a), factors, 1);
    int32x4_t high = vmull_lane_s16(vget_high_s16(a), factors, 1);
    return vcombine_s16(vrshrn_n_s32(low, 13), vrshrn_n_s32(high, 13));
}

// function: structures_stay_in_registers
// check: ld3 \{v\d+\.16b, v\d+\.16b, v\d+\.16b\}, \[x0\]
// check: st3
// check-not: \bsp\b
void structures_stay_in_registers(uint8_t *pixels) {
    uint8x16x3_t planes = vld3q_u8(pixels);
    planes.val[1] = vqaddq_u8(planes.val[0], planes.val[2]);
    vst3q_u8(pixels, planes);
}

// function: lanes_from_memory
// check: ld1r \{v\d+\.4s\}, \[x0\]
// check: ld1 \{v\d+\.s\}\[2\], \[x1\]
// check: st1 \{v\d+\.s\}\[3\], \[x0\]
void lanes_from_memory(uint32_t *a, const uint32_t *b) {
    vst1q_lane_u32(a, vclzq_u32(vld1q_lane_u32(b, vld1q_dup_u32(a), 2)), 3);
}

// function: one_lane_stays_a_vector
// check: ushr d0, d0, 8\n\s+ret
uint8x8_t one_lane_stays_a_vector(uint8x8_t a) {
    return vreinterpret_u8_u64(vshr_n_u64(vreinterpret_u64_u8(a), 8));
}

// function: rounds_are_fused
// check: (aese .*\n\s+aesmc (.|\n)*){2}
uint8x16_t rounds_are_fused(uint8x16_t block, const uint8x16_t *keys) {
    return vaesmcq_u8(vaeseq_u8(vaesmcq_u8(vaeseq_u8(block, keys[0])), keys[3]));
}

// function: rotation
// check: shl v\d+\.4s, v0\.4s, 7\n\s+sri v\d+\.4s, v0\.4s, 25
uint32x4_t rotation(uint32x4_t a) {
    return a << 7 | a >> 25;
}

// function: widening_sum
// check: smlal v0\.4s, v1\.4h, v2\.4h\n\s+ret
int32x4_t widening_sum(int32x4_t sum, int16x4_t a, int16x4_t b) {
    return sum + __builtin_convertvector(a, int32x4_t) * __builtin_convertvector(b, int32x4_t);
}

// function: constants
// check: mvni v\d+\.4s, 0x12, lsl 8
// check-not: adrp
uint32x4_t constants(uint32x4_t a) {
    return a * vdupq_n_u32(~0x1200u);
}

// function: checksum
// check: crc32cx w0, w0, x1
uint32_t checksum(uint32_t sum, uint64_t bytes) {
    return __crc32cd(sum, bytes);
}

// The scalar loop, which does what the vector ones leave, has one counter.
// function: weighted_sum
// check: :\n\s+ldr w\d+, \[x\d+\], 4\n(\s+(add|cmp) .*\n){4}\s+b\.ne
unsigned weighted_sum(const unsigned *a, int n) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += 3 * a[i] + 1;
    return sum;
}

// function: fused
// check: fmls v0\.4s, v1\.4s, v2\.4s
float32x4_t fused(float32x4_t sum, float32x4_t a, float32x4_t b) {
    return sum - a * b;
}

// function: rounded
// check: fnmsub d\d, d0, d1, d2\n\s+fcvtms w0
int rounded(double a, double b, double c) {
    return (int)__builtin_floor(a * b - c);
}

// function: stepping
// check: ld2 .*, \[x1\], 32
void stepping(uint8_t *to, const uint8_t *from, long count) {
    for (long i = 0; i < count; i++)
        vst1q_u8(to + 16 * i, vld2q_u8(from + 32 * i).val[1]);
}
