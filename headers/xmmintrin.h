/* SSE: vectors of four floats.
   An intrinsic is C where that says the same, and otherwise its instruction. */
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#include <mmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef float __v4sf __attribute__((__vector_size__(16)));

/* The object of this type at any address. */
#define __UNALIGNED(type, address) \
    (((struct __attribute__((__packed__, __may_alias__)) { type __value; } *)(address))->__value)

/* a = a instruction b, where b may be of another type and in a general register. */
#define __SSE_MERGE(name, instruction, type, other, place) \
    __INTRINSIC type _mm_##name(type __a, other __b) { \
        __asm__(#instruction " %1, %0" : "+x"(__a) : #place(__b)); \
        return __a; \
    }
#define __SSE_BINARY(name, instruction, type) __SSE_MERGE(name, instruction, type, type, x)

/* result = instruction a, in a vector (x) or general (r) register. */
#define __SSE_UNARY(name, instruction, type, place, from, from_place) \
    __INTRINSIC type _mm_##name(from __a) { \
        type __result; \
        __asm__(#instruction " %1, %0" : "=" #place(__result) : #from_place(__a)); \
        return __result; \
    }

/* The last operand is a constant in the instruction, so those that take one are macros. */
#define __SSE_IMMEDIATE(instruction, type, a, place, b, constant) \
    __extension__({ \
        type __result; \
        __asm__(instruction " %3, %2, %0" : "=x"(__result) : "0"(a), place(b), "n"((constant) & 255)); \
        __result; \
    })

/* What floats (`s`) and doubles (`d`) have alike, for all elements (`p`) and for the first alone (`s`). */
#define __SSE_BOTH(name, t, type) \
    __SSE_BINARY(name##_p##t, name##p##t, type) __SSE_BINARY(name##_s##t, name##s##t, type)
#define __SSE_SWAPPED(name, opposite, t, type) \
    __INTRINSIC type _mm_##name##_p##t(type __a, type __b) { \
        return _mm_##opposite##_p##t(__b, __a); \
    } \
    __INTRINSIC type _mm_##name##_s##t(type __a, type __b) { \
        return _mm_move_s##t(__a, _mm_##opposite##_s##t(__b, __a)); \
    }
#define __SSE_TEST(name, relation, t, type) \
    __INTRINSIC int _mm_comi##name##_s##t(type __a, type __b) { \
        return __a[0] relation __b[0]; \
    } \
    __INTRINSIC int _mm_ucomi##name##_s##t(type __a, type __b) { \
        return __a[0] relation __b[0]; \
    }
#define __SSE_STREAM(name, instruction, pointee, type, place) \
    __INTRINSIC void _mm_stream_##name(pointee *__p, type __a) { \
        __asm__ __volatile__(#instruction " %1, %0" : "=m"(*(type *)__p) : #place(__a)); \
    }
#define __SSE_BARRIER(name) \
    __INTRINSIC void _mm_##name(void) { \
        __asm__ __volatile__(#name : : : "memory"); \
    }

#define __SSE_FLOATING(t, type, element) \
    __SSE_BOTH(add, t, type) __SSE_BOTH(sub, t, type) __SSE_BOTH(mul, t, type) __SSE_BOTH(div, t, type) \
    __SSE_BOTH(min, t, type) __SSE_BOTH(max, t, type) __SSE_UNARY(sqrt_p##t, sqrtp##t, type, x, type, x) \
    __SSE_BINARY(and_p##t, andp##t, type) __SSE_BINARY(andnot_p##t, andnp##t, type) \
    __SSE_BINARY(or_p##t, orp##t, type) __SSE_BINARY(xor_p##t, xorp##t, type) \
    __SSE_BINARY(unpacklo_p##t, unpcklp##t, type) __SSE_BINARY(unpackhi_p##t, unpckhp##t, type) \
    __SSE_BINARY(move_s##t, movs##t, type) __SSE_UNARY(movemask_p##t, movmskp##t, int, r, type, x) \
    __SSE_BOTH(cmpeq, t, type) __SSE_BOTH(cmplt, t, type) __SSE_BOTH(cmple, t, type) __SSE_BOTH(cmpord, t, type) \
    __SSE_BOTH(cmpneq, t, type) __SSE_BOTH(cmpnlt, t, type) __SSE_BOTH(cmpnle, t, type) __SSE_BOTH(cmpunord, t, type) \
    __SSE_SWAPPED(cmpgt, cmplt, t, type) __SSE_SWAPPED(cmpge, cmple, t, type) \
    __SSE_SWAPPED(cmpngt, cmpnlt, t, type) __SSE_SWAPPED(cmpnge, cmpnle, t, type) \
    __SSE_TEST(eq, ==, t, type) __SSE_TEST(neq, !=, t, type) __SSE_TEST(lt, <, t, type) \
    __SSE_TEST(le, <=, t, type) __SSE_TEST(gt, >, t, type) __SSE_TEST(ge, >=, t, type) \
    __SSE_MERGE(cvtsi32_s##t, cvtsi2s##t, type, int, r) \
    __SSE_UNARY(cvts##t##_si32, cvts##t##2si, int, r, type, x) \
    __SSE_UNARY(cvtts##t##_si32, cvtts##t##2si, int, r, type, x) \
    __SSE_STREAM(p##t, movntp##t, element, type, x)

#define __SSE_FLOATING_64(t, type) \
    __SSE_MERGE(cvtsi64_s##t, cvtsi2s##t, type, long long, r) \
    __SSE_UNARY(cvts##t##_si64, cvts##t##2si, long long, r, type, x) \
    __SSE_UNARY(cvtts##t##_si64, cvtts##t##2si, long long, r, type, x)

/* Arithmetic, comparisons and conversions */

__SSE_FLOATING(s, __m128, float)
#ifdef __x86_64__
__SSE_FLOATING_64(s, __m128)
#endif
__SSE_UNARY(rcp_ps, rcpps, __m128, x, __m128, x)
__SSE_UNARY(rsqrt_ps, rsqrtps, __m128, x, __m128, x)

#define __SSE_FIRST(name) \
    __INTRINSIC __m128 _mm_##name##_ss(__m128 __a) { \
        __asm__(#name "ss %0, %0" : "+x"(__a)); \
        return __a; \
    }
__SSE_FIRST(sqrt)
__SSE_FIRST(rcp)
__SSE_FIRST(rsqrt)

__INTRINSIC float _mm_cvtss_f32(__m128 __a) {
    return __a[0];
}

#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss

/* Shuffles */

__SSE_BINARY(movehl_ps, movhlps, __m128)
__SSE_BINARY(movelh_ps, movlhps, __m128)

#define _MM_SHUFFLE(e3, e2, e1, e0) ((e3) << 6 | (e2) << 4 | (e1) << 2 | (e0))
#define _mm_shuffle_ps(a, b, order) __SSE_IMMEDIATE("shufps", __m128, (__m128)(a), "x", (__m128)(b), order)

#define _MM_TRANSPOSE4_PS(row0, row1, row2, row3) \
    do { \
        __m128 __low01 = _mm_unpacklo_ps(row0, row1), __high01 = _mm_unpackhi_ps(row0, row1); \
        __m128 __low23 = _mm_unpacklo_ps(row2, row3), __high23 = _mm_unpackhi_ps(row2, row3); \
        (row0) = _mm_movelh_ps(__low01, __low23); \
        (row1) = _mm_movehl_ps(__low23, __low01); \
        (row2) = _mm_movelh_ps(__high01, __high23); \
        (row3) = _mm_movehl_ps(__high23, __high01); \
    } while (0)

/* Making vectors. They are put together in registers: narrow stores followed by a wide load would stall. */

/* The other elements are left unspecified. */
__SSE_UNARY(first_ps_, movaps, __m128, x, float, x)

__INTRINSIC __m128 _mm_setzero_ps(void) {
    __m128 __result;
    __asm__("xorps %0, %0" : "=x"(__result));
    return __result;
}

__INTRINSIC __m128 _mm_set_ps(float __e3, float __e2, float __e1, float __e0) {
    return _mm_movelh_ps(_mm_unpacklo_ps(_mm_first_ps_(__e0), _mm_first_ps_(__e1)),
                         _mm_unpacklo_ps(_mm_first_ps_(__e2), _mm_first_ps_(__e3)));
}

__INTRINSIC __m128 _mm_setr_ps(float __e0, float __e1, float __e2, float __e3) {
    return _mm_set_ps(__e3, __e2, __e1, __e0);
}

__INTRINSIC __m128 _mm_set1_ps(float __e) {
    __m128 __first = _mm_first_ps_(__e);
    return _mm_shuffle_ps(__first, __first, 0);
}

__INTRINSIC __m128 _mm_set_ss(float __e) {
    return _mm_move_ss(_mm_setzero_ps(), _mm_first_ps_(__e));
}

#define _mm_set_ps1 _mm_set1_ps
#define _mm_undefined_ps _mm_setzero_ps

/* Loads and stores */

__INTRINSIC __m128 _mm_load_ps(const float *__p) {
    return *(const __m128 *)__p;
}

__INTRINSIC __m128 _mm_loadu_ps(const float *__p) {
    return *(const __m128_u *)__p;
}

__INTRINSIC __m128 _mm_load_ss(const float *__p) {
    return _mm_set_ss(__UNALIGNED(float, __p));
}

__INTRINSIC __m128 _mm_load1_ps(const float *__p) {
    return _mm_set1_ps(__UNALIGNED(float, __p));
}

__INTRINSIC __m128 _mm_loadr_ps(const float *__p) {
    __m128 __a = _mm_load_ps(__p);
    return _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3));
}

__INTRINSIC void _mm_store_ps(float *__p, __m128 __a) {
    *(__m128 *)__p = __a;
}

__INTRINSIC void _mm_storeu_ps(float *__p, __m128 __a) {
    *(__m128_u *)__p = __a;
}

__INTRINSIC void _mm_store_ss(float *__p, __m128 __a) {
    __UNALIGNED(float, __p) = __a[0];
}

__INTRINSIC void _mm_store1_ps(float *__p, __m128 __a) {
    _mm_storeu_ps(__p, _mm_shuffle_ps(__a, __a, 0));
}

__INTRINSIC void _mm_storer_ps(float *__p, __m128 __a) {
    _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3)));
}

#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps

/* The low (l) or high (h) half, at any address. */
#define __SSE_HALF(half, suffix, instruction, type, pointee) \
    __INTRINSIC type _mm_load##half##_##suffix(type __a, const pointee *__p) { \
        __asm__(#instruction " %1, %0" : "+x"(__a) : "m"(__UNALIGNED(long long, __p))); \
        return __a; \
    } \
    __INTRINSIC void _mm_store##half##_##suffix(pointee *__p, type __a) { \
        __asm__(#instruction " %1, %0" : "=m"(__UNALIGNED(long long, __p)) : "x"(__a)); \
    }
__SSE_HALF(l, pi, movlps, __m128, __m64)
__SSE_HALF(h, pi, movhps, __m128, __m64)

/* Conversions of MMX vectors */

#define __SSE_TO_PAIR(name, instruction, type) \
    __INTRINSIC __m64 _mm_##name##_pi32(type __a) { \
        __v2di __wide; \
        __asm__(#instruction " %1, %0" : "=x"(__wide) : "x"(__a)); \
        return (__m64)__wide[0]; \
    }
__SSE_TO_PAIR(cvtps, cvtps2dq, __m128)
__SSE_TO_PAIR(cvttps, cvttps2dq, __m128)

__INTRINSIC __m128 _mm_cvtpi32_ps(__m128 __a, __m64 __b) {
    return _mm_set_ps(__a[3], __a[2], (float)__b[1], (float)__b[0]);
}

__INTRINSIC __m128 _mm_cvtpi32x2_ps(__m64 __a, __m64 __b) {
    return _mm_set_ps((float)__b[1], (float)__b[0], (float)__a[1], (float)__a[0]);
}

#define __SSE_FROM_NARROW(name, type, element) \
    __INTRINSIC __m128 _mm_cvt##name##_ps(__m64 __a) { \
        type __e = (type)__a; \
        return _mm_set_ps((element)__e[3], (element)__e[2], (element)__e[1], (element)__e[0]); \
    }
__SSE_FROM_NARROW(pi16, __v4hi, short)
__SSE_FROM_NARROW(pu16, __v4hi, unsigned short)
__SSE_FROM_NARROW(pi8, __v8qi, signed char)
__SSE_FROM_NARROW(pu8, __v8qi, unsigned char)

__INTRINSIC __m64 _mm_cvtps_pi16(__m128 __a) {
    return _mm_packs_pi32(_mm_cvtps_pi32(__a), _mm_cvtps_pi32(_mm_movehl_ps(__a, __a)));
}

#define _mm_cvtps_pi8(a) _mm_packs_pi16(_mm_cvtps_pi16(a), _mm_setzero_si64())

/* Caches and ordering */

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(address, hint) __builtin_prefetch(address, (hint) >> 2 & 1, (hint) & 3)

__SSE_BARRIER(sfence)
__SSE_BARRIER(pause)

/* The control and status register */

__INTRINSIC unsigned _mm_getcsr(void) {
    unsigned __bits;
    __asm__ __volatile__("stmxcsr %0" : "=m"(__bits));
    return __bits;
}

__INTRINSIC void _mm_setcsr(unsigned __bits) {
    __asm__ __volatile__("ldmxcsr %0" : : "m"(__bits) : "memory");
}

#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))

#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))

#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))

#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))

/* As with gcc, this header brings SSE2 as well. */
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#endif
