/* SSE2: vectors of two doubles and of integers, written with the macros of <xmmintrin.h>. */
#include <xmmintrin.h>

#ifndef _EMMINTRIN_H_INCLUDED
#define _EMMINTRIN_H_INCLUDED

typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __v2df __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef signed char __v16qs __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));

/* Doubles */

__SSE_FLOATING(d, __m128d, double)
#ifdef __x86_64__
__SSE_FLOATING_64(d, __m128d)
#endif
__SSE_BINARY(sqrt_sd, sqrtsd, __m128d)

#define _MM_SHUFFLE2(e1, e0) ((e1) << 1 | (e0))
#define _mm_shuffle_pd(a, b, order) __SSE_IMMEDIATE("shufpd", __m128d, (__m128d)(a), "x", (__m128d)(b), order)

__SSE_UNARY(first_pd_, movapd, __m128d, x, double, x)

__INTRINSIC __m128d _mm_set_pd(double __e1, double __e0) {
    return _mm_unpacklo_pd(_mm_first_pd_(__e0), _mm_first_pd_(__e1));
}

__INTRINSIC __m128d _mm_setr_pd(double __e0, double __e1) {
    return _mm_set_pd(__e1, __e0);
}

__INTRINSIC __m128d _mm_set1_pd(double __e) {
    return _mm_set_pd(__e, __e);
}

__INTRINSIC __m128d _mm_set_sd(double __e) {
    return _mm_set_pd(0, __e);
}

__INTRINSIC __m128d _mm_setzero_pd(void) {
    return (__m128d)_mm_setzero_ps();
}

#define _mm_set_pd1 _mm_set1_pd
#define _mm_undefined_pd _mm_setzero_pd

/* Conversions */

__SSE_UNARY(cvtepi32_pd, cvtdq2pd, __m128d, x, __m128i, x)
__SSE_UNARY(cvtepi32_ps, cvtdq2ps, __m128, x, __m128i, x)
__SSE_UNARY(cvtpd_epi32, cvtpd2dq, __m128i, x, __m128d, x)
__SSE_UNARY(cvttpd_epi32, cvttpd2dq, __m128i, x, __m128d, x)
__SSE_UNARY(cvtpd_ps, cvtpd2ps, __m128, x, __m128d, x)
__SSE_UNARY(cvtps_epi32, cvtps2dq, __m128i, x, __m128, x)
__SSE_UNARY(cvttps_epi32, cvttps2dq, __m128i, x, __m128, x)
__SSE_UNARY(cvtps_pd, cvtps2pd, __m128d, x, __m128, x)
__SSE_UNARY(cvtsi32_si128, movd, __m128i, x, int, r)
__SSE_UNARY(cvtsi128_si32, movd, int, r, __m128i, x)
__SSE_MERGE(cvtsd_ss, cvtsd2ss, __m128, __m128d, x)
__SSE_MERGE(cvtss_sd, cvtss2sd, __m128d, __m128, x)
#ifdef __x86_64__
__SSE_UNARY(cvtsi64_si128, movq, __m128i, x, long long, r)
__SSE_UNARY(cvtsi128_si64, movq, long long, r, __m128i, x)
#endif

__INTRINSIC double _mm_cvtsd_f64(__m128d __a) {
    return __a[0];
}

#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

#define __SSE_CAST(name, type, from) \
    __INTRINSIC type _mm_cast##name(from __a) { \
        return (type)__a; \
    }
__SSE_CAST(ps_pd, __m128d, __m128)
__SSE_CAST(ps_si128, __m128i, __m128)
__SSE_CAST(pd_ps, __m128, __m128d)
__SSE_CAST(pd_si128, __m128i, __m128d)
__SSE_CAST(si128_ps, __m128, __m128i)
__SSE_CAST(si128_pd, __m128d, __m128i)

/* Integer arithmetic, comparisons and shuffles */

__SSE_BINARY(add_epi8, paddb, __m128i)
__SSE_BINARY(add_epi16, paddw, __m128i)
__SSE_BINARY(add_epi32, paddd, __m128i)
__SSE_BINARY(add_epi64, paddq, __m128i)
__SSE_BINARY(adds_epi8, paddsb, __m128i)
__SSE_BINARY(adds_epi16, paddsw, __m128i)
__SSE_BINARY(adds_epu8, paddusb, __m128i)
__SSE_BINARY(adds_epu16, paddusw, __m128i)
__SSE_BINARY(sub_epi8, psubb, __m128i)
__SSE_BINARY(sub_epi16, psubw, __m128i)
__SSE_BINARY(sub_epi32, psubd, __m128i)
__SSE_BINARY(sub_epi64, psubq, __m128i)
__SSE_BINARY(subs_epi8, psubsb, __m128i)
__SSE_BINARY(subs_epi16, psubsw, __m128i)
__SSE_BINARY(subs_epu8, psubusb, __m128i)
__SSE_BINARY(subs_epu16, psubusw, __m128i)
__SSE_BINARY(madd_epi16, pmaddwd, __m128i)
__SSE_BINARY(mulhi_epi16, pmulhw, __m128i)
__SSE_BINARY(mulhi_epu16, pmulhuw, __m128i)
__SSE_BINARY(mullo_epi16, pmullw, __m128i)
__SSE_BINARY(mul_epu32, pmuludq, __m128i)
__SSE_BINARY(avg_epu8, pavgb, __m128i)
__SSE_BINARY(avg_epu16, pavgw, __m128i)
__SSE_BINARY(sad_epu8, psadbw, __m128i)
__SSE_BINARY(max_epi16, pmaxsw, __m128i)
__SSE_BINARY(max_epu8, pmaxub, __m128i)
__SSE_BINARY(min_epi16, pminsw, __m128i)
__SSE_BINARY(min_epu8, pminub, __m128i)
__SSE_BINARY(and_si128, pand, __m128i)
__SSE_BINARY(andnot_si128, pandn, __m128i)
__SSE_BINARY(or_si128, por, __m128i)
__SSE_BINARY(xor_si128, pxor, __m128i)
__SSE_BINARY(packs_epi16, packsswb, __m128i)
__SSE_BINARY(packs_epi32, packssdw, __m128i)
__SSE_BINARY(packus_epi16, packuswb, __m128i)
__SSE_BINARY(cmpeq_epi8, pcmpeqb, __m128i)
__SSE_BINARY(cmpeq_epi16, pcmpeqw, __m128i)
__SSE_BINARY(cmpeq_epi32, pcmpeqd, __m128i)
__SSE_BINARY(cmpgt_epi8, pcmpgtb, __m128i)
__SSE_BINARY(cmpgt_epi16, pcmpgtw, __m128i)
__SSE_BINARY(cmpgt_epi32, pcmpgtd, __m128i)
__SSE_BINARY(unpacklo_epi8, punpcklbw, __m128i)
__SSE_BINARY(unpacklo_epi16, punpcklwd, __m128i)
__SSE_BINARY(unpacklo_epi32, punpckldq, __m128i)
__SSE_BINARY(unpacklo_epi64, punpcklqdq, __m128i)
__SSE_BINARY(unpackhi_epi8, punpckhbw, __m128i)
__SSE_BINARY(unpackhi_epi16, punpckhwd, __m128i)
__SSE_BINARY(unpackhi_epi32, punpckhdq, __m128i)
__SSE_BINARY(unpackhi_epi64, punpckhqdq, __m128i)
__SSE_UNARY(movemask_epi8, pmovmskb, int, r, __m128i, x)
__SSE_UNARY(move_epi64, movq, __m128i, x, __m128i, x)

__INTRINSIC __m128i _mm_cmplt_epi8(__m128i __a, __m128i __b) {
    return _mm_cmpgt_epi8(__b, __a);
}

__INTRINSIC __m128i _mm_cmplt_epi16(__m128i __a, __m128i __b) {
    return _mm_cmpgt_epi16(__b, __a);
}

__INTRINSIC __m128i _mm_cmplt_epi32(__m128i __a, __m128i __b) {
    return _mm_cmpgt_epi32(__b, __a);
}

#define __SSE_PICK(instruction, type, place, a, constant) \
    __extension__({ \
        type __result; \
        __asm__(instruction " %2, %1, %0" : place(__result) : "x"((__m128i)(a)), "n"((constant) & 255)); \
        __result; \
    })
#define _mm_shuffle_epi32(a, order) __SSE_PICK("pshufd", __m128i, "=x", a, order)
#define _mm_shufflelo_epi16(a, order) __SSE_PICK("pshuflw", __m128i, "=x", a, order)
#define _mm_shufflehi_epi16(a, order) __SSE_PICK("pshufhw", __m128i, "=x", a, order)
#define _mm_extract_epi16(a, index) __SSE_PICK("pextrw", int, "=r", a, index)
#define _mm_insert_epi16(a, value, index) __SSE_IMMEDIATE("pinsrw", __m128i, (__m128i)(a), "r", (int)(value), index)

/* Shifts: by the low half of a vector, or (with `i`) by an int that need not be constant. */

#define __SSE_SHIFT(name, elements, instruction) \
    __SSE_BINARY(name##_##elements, instruction, __m128i) \
    __INTRINSIC __m128i _mm_##name##i_##elements(__m128i __a, int __count) { \
        if (!__builtin_constant_p(__count) || (unsigned)__count > 255) \
            return _mm_##name##_##elements(__a, _mm_cvtsi32_si128(__count)); \
        __asm__(#instruction " %1, %0" : "+x"(__a) : "n"(__count)); \
        return __a; \
    }
__SSE_SHIFT(sll, epi16, psllw)
__SSE_SHIFT(sll, epi32, pslld)
__SSE_SHIFT(sll, epi64, psllq)
__SSE_SHIFT(srl, epi16, psrlw)
__SSE_SHIFT(srl, epi32, psrld)
__SSE_SHIFT(srl, epi64, psrlq)
__SSE_SHIFT(sra, epi16, psraw)
__SSE_SHIFT(sra, epi32, psrad)

#define __SSE_SHIFT_BYTES(instruction, a, count) \
    __extension__({ \
        __m128i __result; \
        __asm__(instruction " %2, %0" : "=x"(__result) : "0"((__m128i)(a)), "n"((count) & 255)); \
        __result; \
    })
#define _mm_slli_si128(a, count) __SSE_SHIFT_BYTES("pslldq", a, count)
#define _mm_srli_si128(a, count) __SSE_SHIFT_BYTES("psrldq", a, count)
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128

/* Making integer vectors. Neighbours are joined as integers, where constants fold. */

#define __SSE_JOIN(type, half, high, low) \
    (type)((unsigned type)(unsigned half)(high) << 8 * sizeof(half) | (unsigned half)(low))

__INTRINSIC __m128i _mm_set_epi64x(long long __e1, long long __e0) {
#ifdef __x86_64__
    return _mm_unpacklo_epi64(_mm_cvtsi64_si128(__e0), _mm_cvtsi64_si128(__e1));
#else
    return (__m128i){__e0, __e1};
#endif
}

__INTRINSIC __m128i _mm_set1_epi64x(long long __e) {
    return _mm_set_epi64x(__e, __e);
}

__INTRINSIC __m128i _mm_set_epi64(__m64 __e1, __m64 __e0) {
    return _mm_set_epi64x((long long)__e1, (long long)__e0);
}

__INTRINSIC __m128i _mm_setr_epi64(__m64 __e0, __m64 __e1) {
    return _mm_set_epi64(__e1, __e0);
}

__INTRINSIC __m128i _mm_set1_epi64(__m64 __e) {
    return _mm_set_epi64(__e, __e);
}

__INTRINSIC __m128i _mm_set_epi32(int __e3, int __e2, int __e1, int __e0) {
    return _mm_set_epi64x(__SSE_JOIN(long long, int, __e3, __e2), __SSE_JOIN(long long, int, __e1, __e0));
}

__INTRINSIC __m128i _mm_setr_epi32(int __e0, int __e1, int __e2, int __e3) {
    return _mm_set_epi32(__e3, __e2, __e1, __e0);
}

__INTRINSIC __m128i _mm_set1_epi32(int __e) {
    return _mm_shuffle_epi32(_mm_cvtsi32_si128(__e), 0);
}

__INTRINSIC __m128i _mm_set_epi16(short __e7, short __e6, short __e5, short __e4, short __e3, short __e2, short __e1,
                                  short __e0) {
    return _mm_set_epi32(__SSE_JOIN(int, short, __e7, __e6), __SSE_JOIN(int, short, __e5, __e4),
                         __SSE_JOIN(int, short, __e3, __e2), __SSE_JOIN(int, short, __e1, __e0));
}

__INTRINSIC __m128i _mm_setr_epi16(short __e0, short __e1, short __e2, short __e3, short __e4, short __e5, short __e6,
                                   short __e7) {
    return _mm_set_epi16(__e7, __e6, __e5, __e4, __e3, __e2, __e1, __e0);
}

__INTRINSIC __m128i _mm_set1_epi16(short __e) {
    return _mm_set1_epi32((int)((unsigned short)__e * 0x00010001u));
}

__INTRINSIC __m128i _mm_set_epi8(char __e15, char __e14, char __e13, char __e12, char __e11, char __e10, char __e9,
                                 char __e8, char __e7, char __e6, char __e5, char __e4, char __e3, char __e2, char __e1,
                                 char __e0) {
    return _mm_set_epi16(__SSE_JOIN(short, char, __e15, __e14), __SSE_JOIN(short, char, __e13, __e12),
                         __SSE_JOIN(short, char, __e11, __e10), __SSE_JOIN(short, char, __e9, __e8),
                         __SSE_JOIN(short, char, __e7, __e6), __SSE_JOIN(short, char, __e5, __e4),
                         __SSE_JOIN(short, char, __e3, __e2), __SSE_JOIN(short, char, __e1, __e0));
}

__INTRINSIC __m128i _mm_setr_epi8(char __e0, char __e1, char __e2, char __e3, char __e4, char __e5, char __e6,
                                  char __e7, char __e8, char __e9, char __e10, char __e11, char __e12, char __e13,
                                  char __e14, char __e15) {
    return _mm_set_epi8(__e15, __e14, __e13, __e12, __e11, __e10, __e9, __e8, __e7, __e6, __e5, __e4, __e3, __e2, __e1,
                        __e0);
}

__INTRINSIC __m128i _mm_set1_epi8(char __e) {
    return _mm_set1_epi32((int)((unsigned char)__e * 0x01010101u));
}

__INTRINSIC __m128i _mm_setzero_si128(void) {
    return (__m128i)_mm_setzero_ps();
}

__SSE_TO_PAIR(cvtpd, cvtpd2dq, __m128d)
__SSE_TO_PAIR(cvttpd, cvttpd2dq, __m128d)

__INTRINSIC __m128d _mm_cvtpi32_pd(__m64 __a) {
    return _mm_set_pd(__a[1], __a[0]);
}

__INTRINSIC __m64 _mm_movepi64_pi64(__m128i __a) {
    return (__m64)__a[0];
}

__INTRINSIC __m128i _mm_movpi64_epi64(__m64 __a) {
    return _mm_set_epi64x(0, (long long)__a);
}

#define _mm_undefined_si128 _mm_setzero_si128

/* Loads and stores */

__INTRINSIC __m128d _mm_load_pd(const double *__p) {
    return *(const __m128d *)__p;
}

__INTRINSIC __m128d _mm_loadu_pd(const double *__p) {
    return *(const __m128d_u *)__p;
}

__INTRINSIC __m128d _mm_load_sd(const double *__p) {
    return _mm_set_sd(__UNALIGNED(double, __p));
}

__INTRINSIC __m128d _mm_load1_pd(const double *__p) {
    return _mm_set1_pd(__UNALIGNED(double, __p));
}

__INTRINSIC __m128d _mm_loadr_pd(const double *__p) {
    __m128d __a = _mm_load_pd(__p);
    return _mm_shuffle_pd(__a, __a, _MM_SHUFFLE2(0, 1));
}

__INTRINSIC void _mm_store_pd(double *__p, __m128d __a) {
    *(__m128d *)__p = __a;
}

__INTRINSIC void _mm_storeu_pd(double *__p, __m128d __a) {
    *(__m128d_u *)__p = __a;
}

__INTRINSIC void _mm_store_sd(double *__p, __m128d __a) {
    __UNALIGNED(double, __p) = __a[0];
}

__INTRINSIC void _mm_store1_pd(double *__p, __m128d __a) {
    _mm_storeu_pd(__p, _mm_shuffle_pd(__a, __a, 0));
}

__INTRINSIC void _mm_storer_pd(double *__p, __m128d __a) {
    _mm_store_pd(__p, _mm_shuffle_pd(__a, __a, _MM_SHUFFLE2(0, 1)));
}

#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd

__SSE_HALF(l, pd, movlpd, __m128d, double)
__SSE_HALF(h, pd, movhpd, __m128d, double)

__INTRINSIC __m128i _mm_load_si128(const __m128i *__p) {
    return *__p;
}

__INTRINSIC __m128i _mm_loadu_si128(const __m128i_u *__p) {
    return *__p;
}

__INTRINSIC __m128i _mm_loadu_si64(const void *__p) {
    __m128i __result;
    __asm__("movq %1, %0" : "=x"(__result) : "m"(__UNALIGNED(long long, __p)));
    return __result;
}

__INTRINSIC __m128i _mm_loadu_si32(const void *__p) {
    return _mm_cvtsi32_si128(__UNALIGNED(int, __p));
}

__INTRINSIC __m128i _mm_loadu_si16(const void *__p) {
    return _mm_cvtsi32_si128(__UNALIGNED(unsigned short, __p));
}

__INTRINSIC void _mm_store_si128(__m128i *__p, __m128i __a) {
    *__p = __a;
}

__INTRINSIC void _mm_storeu_si128(__m128i_u *__p, __m128i __a) {
    *__p = __a;
}

__INTRINSIC void _mm_storeu_si64(void *__p, __m128i __a) {
    _mm_storel_pi(__p, (__m128)__a);
}

__INTRINSIC void _mm_storeu_si32(void *__p, __m128i __a) {
    __UNALIGNED(int, __p) = _mm_cvtsi128_si32(__a);
}

__INTRINSIC void _mm_storeu_si16(void *__p, __m128i __a) {
    __UNALIGNED(short, __p) = (short)_mm_cvtsi128_si32(__a);
}

#define _mm_loadl_epi64 _mm_loadu_si64
#define _mm_storel_epi64 _mm_storeu_si64

/* Caches and ordering */

__SSE_STREAM(si128, movntdq, __m128i, __m128i, x)
__SSE_STREAM(si32, movnti, int, int, r)
#ifdef __x86_64__
__SSE_STREAM(si64, movnti, long long, long long, r)
#endif
__SSE_BARRIER(lfence)
__SSE_BARRIER(mfence)

__INTRINSIC void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
    __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__a), "x"(__mask), "D"(__p) : "memory");
}

__INTRINSIC void _mm_clflush(const void *__p) {
    __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory");
}

#endif
