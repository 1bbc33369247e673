/* All the vector intrinsics that hone has (MMX, SSE and SSE2), and arithmetic with a carry. */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include <emmintrin.h>

#define __WITH_CARRY(name, operation, type) \
    __INTRINSIC unsigned char name(unsigned char __carry, type __a, type __b, type *__result) { \
        type __partial; \
        int __first = __builtin_##operation##_overflow(__a, __b, &__partial); \
        return __first | __builtin_##operation##_overflow(__partial, (type)(__carry != 0), __result); \
    }
__WITH_CARRY(_addcarry_u32, add, unsigned)
__WITH_CARRY(_addcarry_u64, add, unsigned long long)
__WITH_CARRY(_subborrow_u32, sub, unsigned)
__WITH_CARRY(_subborrow_u64, sub, unsigned long long)

#endif
