/* Arm's intrinsics for general registers. The compiler knows __rbit and the __crc32 family by their names. */
#ifndef __HONE_ARM_ACLE_H
#define __HONE_ARM_ACLE_H

#ifndef __aarch64__
#error "hone has <arm_acle.h> only for AArch64"
#endif

#include <stdint.h>

#define __HONE_INLINE static __inline__ __attribute__((__always_inline__, __unused__))

#define __HONE_BIT_FUNCTIONS(suffix, type, bits) \
    __HONE_INLINE type __ror##suffix(type __x, uint32_t __n) { \
        return __x >> __n % bits | __x << -__n % bits; \
    } \
    __HONE_INLINE unsigned __clz##suffix(type __x) { \
        return __x ? (unsigned)__builtin_clz##suffix(__x) : bits; \
    } \
    __HONE_INLINE unsigned __cls##suffix(type __x) { \
        return (unsigned)__builtin_clrsb##suffix((int##bits##_t)__x); \
    } \
    __HONE_INLINE type __rev##suffix(type __x) { \
        return __builtin_bswap##bits(__x); \
    } \
    __HONE_INLINE type __rev16##suffix(type __x) { \
        const type __low_bytes = (type) ~(type)0 / 0x101; \
        return (__x & __low_bytes) << 8 | (__x >> 8 & __low_bytes); \
    }

__HONE_BIT_FUNCTIONS(, uint32_t, 32)
__HONE_BIT_FUNCTIONS(l, unsigned long, 64)
__HONE_BIT_FUNCTIONS(ll, uint64_t, 64)

__HONE_INLINE int16_t __revsh(int16_t __x) {
    return (int16_t)__builtin_bswap16((uint16_t)__x);
}

#undef __HONE_BIT_FUNCTIONS
#undef __HONE_INLINE

#pragma hone intrinsics

#endif
