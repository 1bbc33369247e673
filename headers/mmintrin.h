/* MMX: vectors of eight bytes. They are computed in the low halves of SSE2 registers, so the x87 state is never
   touched. The forms that SSE and SSE2 added are here too. */
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#ifndef __SSE2__
#error "The vector intrinsics need an x86 target with SSE2"
#endif

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef short __v4hi __attribute__((__vector_size__(8)));
typedef char __v8qi __attribute__((__vector_size__(8)));
typedef long long __v2di __attribute__((__vector_size__(16)));

/* Not static, so that inline functions with external linkage may use them. */
#define __INTRINSIC extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __artificial__))

#define __MMX_WIDE(a) (__extension__(__v2di){(long long)(a), 0})

/* The text works on the SSE registers %0 and %1, whose high halves are zero. */
#define __MMX_BINARY(name, text) \
    __INTRINSIC __m64 _mm_##name(__m64 __a, __m64 __b) { \
        __v2di __wide = __MMX_WIDE(__a); \
        __asm__(text : "+x"(__wide) : "x"(__MMX_WIDE(__b))); \
        return (__m64)__wide[0]; \
    }
#define __MMX_PLAIN(name, instruction) __MMX_BINARY(name, #instruction " %1, %0")
#define __MMX_SIZES(name, instruction) \
    __MMX_PLAIN(name##_pi8, instruction##b) __MMX_PLAIN(name##_pi16, instruction##w) \
    __MMX_PLAIN(name##_pi32, instruction##d)
#define __MMX_SATURATING(name) \
    __MMX_PLAIN(name##s_pi8, p##name##sb) __MMX_PLAIN(name##s_pi16, p##name##sw) \
    __MMX_PLAIN(name##s_pu8, p##name##usb) __MMX_PLAIN(name##s_pu16, p##name##usw)
#define __MMX_PACK(name, instruction) __MMX_BINARY(name, "punpcklqdq %1, %0; " #instruction " %0, %0")
#define __MMX_UNPACK(elements, instruction) \
    __MMX_PLAIN(unpacklo_##elements, instruction) \
    __MMX_BINARY(unpackhi_##elements, #instruction " %1, %0; psrldq $8, %0")
#define __MMX_SHIFT(name, elements, instruction) \
    __MMX_PLAIN(name##_##elements, instruction) \
    __INTRINSIC __m64 _mm_##name##i_##elements(__m64 __a, int __count) { \
        return _mm_##name##_##elements(__a, (__m64)(long long)(unsigned)__count); \
    }

__MMX_SIZES(add, padd) __MMX_SIZES(sub, psub) __MMX_SIZES(cmpeq, pcmpeq) __MMX_SIZES(cmpgt, pcmpgt)
__MMX_SATURATING(add) __MMX_SATURATING(sub)
__MMX_PLAIN(add_si64, paddq) __MMX_PLAIN(sub_si64, psubq) __MMX_PLAIN(mul_su32, pmuludq)
__MMX_PLAIN(madd_pi16, pmaddwd) __MMX_PLAIN(mullo_pi16, pmullw)
__MMX_PLAIN(mulhi_pi16, pmulhw) __MMX_PLAIN(mulhi_pu16, pmulhuw)
__MMX_PLAIN(and_si64, pand) __MMX_PLAIN(andnot_si64, pandn) __MMX_PLAIN(or_si64, por) __MMX_PLAIN(xor_si64, pxor)
__MMX_PLAIN(max_pi16, pmaxsw) __MMX_PLAIN(min_pi16, pminsw) __MMX_PLAIN(max_pu8, pmaxub) __MMX_PLAIN(min_pu8, pminub)
__MMX_PLAIN(avg_pu8, pavgb) __MMX_PLAIN(avg_pu16, pavgw) __MMX_PLAIN(sad_pu8, psadbw)
__MMX_PACK(packs_pi16, packsswb) __MMX_PACK(packs_pi32, packssdw) __MMX_PACK(packs_pu16, packuswb)
__MMX_UNPACK(pi8, punpcklbw) __MMX_UNPACK(pi16, punpcklwd) __MMX_UNPACK(pi32, punpckldq)
__MMX_SHIFT(sll, pi16, psllw) __MMX_SHIFT(sll, pi32, pslld) __MMX_SHIFT(sll, si64, psllq)
__MMX_SHIFT(srl, pi16, psrlw) __MMX_SHIFT(srl, pi32, psrld) __MMX_SHIFT(srl, si64, psrlq)
__MMX_SHIFT(sra, pi16, psraw) __MMX_SHIFT(sra, pi32, psrad)

__INTRINSIC void _mm_empty(void) {
}

/* Elements */

__INTRINSIC int _mm_movemask_pi8(__m64 __a) {
    int __mask;
    __asm__("pmovmskb %1, %0" : "=r"(__mask) : "x"(__MMX_WIDE(__a)));
    return __mask;
}

__INTRINSIC int _mm_extract_pi16(__m64 __a, int __index) {
    return (unsigned short)((__v4hi)__a)[__index & 3];
}

__INTRINSIC __m64 _mm_insert_pi16(__m64 __a, int __value, int __index) {
    __v4hi __result = (__v4hi)__a;
    __result[__index & 3] = (short)__value;
    return (__m64)__result;
}

__INTRINSIC __m64 _mm_shuffle_pi16(__m64 __a, int __order) {
    __v4hi __e = (__v4hi)__a;
    return (__m64) __extension__(__v4hi){__e[__order & 3], __e[__order >> 2 & 3], __e[__order >> 4 & 3],
                                         __e[__order >> 6 & 3]};
}

__INTRINSIC void _mm_maskmove_si64(__m64 __a, __m64 __mask, char *__p) {
    int __i;
    for (__i = 0; __i < 8; __i++)
        if (((__v8qi)__mask)[__i] & 0x80)
            __p[__i] = ((__v8qi)__a)[__i];
}

__INTRINSIC void _mm_stream_pi(__m64 *__p, __m64 __a) {
    *__p = __a;
}

/* Making vectors */

__INTRINSIC __m64 _mm_setr_pi32(int __e0, int __e1) {
    return __extension__(__m64){__e0, __e1};
}

__INTRINSIC __m64 _mm_setr_pi16(short __e0, short __e1, short __e2, short __e3) {
    return (__m64) __extension__(__v4hi){__e0, __e1, __e2, __e3};
}

__INTRINSIC __m64 _mm_setr_pi8(char __e0, char __e1, char __e2, char __e3, char __e4, char __e5, char __e6, char __e7) {
    return (__m64) __extension__(__v8qi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7};
}

#define _mm_set_pi32(e1, e0) _mm_setr_pi32(e0, e1)
#define _mm_set_pi16(e3, e2, e1, e0) _mm_setr_pi16(e0, e1, e2, e3)
#define _mm_set_pi8(e7, e6, e5, e4, e3, e2, e1, e0) _mm_setr_pi8(e0, e1, e2, e3, e4, e5, e6, e7)
#define _mm_set1_pi32(e) _mm_cvtsi64_m64((unsigned)(e) * 0x100000001ull)
#define _mm_set1_pi16(e) _mm_cvtsi64_m64((unsigned short)(e) * 0x1000100010001ull)
#define _mm_set1_pi8(e) _mm_cvtsi64_m64((unsigned char)(e) * 0x101010101010101ull)
#define _mm_setzero_si64() _mm_cvtsi64_m64(0)
#define _mm_cvtsi32_si64(value) _mm_setr_pi32(value, 0)
#define _mm_cvtsi64_si32(a) ((int)_mm_cvtm64_si64(a))
#define _mm_cvtsi64_m64(value) ((__m64)(long long)(value))
#define _mm_cvtm64_si64(a) ((long long)(__m64)(a))

#endif
