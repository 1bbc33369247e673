/* The intrinsics on general registers. Those that are not here are known to the compiler. */
#ifndef _X86GPRINTRIN_H_INCLUDED
#define _X86GPRINTRIN_H_INCLUDED

#pragma hone intrinsics

/* Not static, so that inline functions with external linkage may use them. */
#define __INTRINSIC extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __artificial__))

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
#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64

/* Each says whether the processor had a number to give. */
#define __RANDOM(instruction, bits, type) \
    __INTRINSIC int _##instruction##bits##_step(type *__number) { \
        int __has_one; \
        __asm__ __volatile__(#instruction " %0" : "=r"(*__number), "=@ccc"(__has_one)); \
        return __has_one; \
    }
__RANDOM(rdrand, 16, unsigned short) __RANDOM(rdseed, 16, unsigned short)
__RANDOM(rdrand, 32, unsigned) __RANDOM(rdseed, 32, unsigned)
#ifdef __x86_64__
__RANDOM(rdrand, 64, unsigned long long) __RANDOM(rdseed, 64, unsigned long long)
#endif

__INTRINSIC unsigned long long __rdtsc(void) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low;
}

__INTRINSIC unsigned long long __rdtscp(unsigned *__processor) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
    return (unsigned long long)__high << 32 | __low;
}

__INTRINSIC long long _xgetbv(unsigned __index) {
    unsigned __low, __high;
    __asm__ __volatile__("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__index));
    return (long long)((unsigned long long)__high << 32 | __low);
}

#define _XCR_XFEATURE_ENABLED_MASK 0
#define _rdtsc __rdtsc
#define _rdtscp __rdtscp
#define __pause _mm_pause
#define _bswap __bswapd
#define _bswap64 __bswapq
#define _popcnt32 __popcntd
#define _popcnt64 __popcntq
#define _bit_scan_forward __bsfd
#define _bit_scan_reverse __bsrd
#define _rotwl __rolw
#define _rotwr __rorw
#define _rotl __rold
#define _rotr __rord
#ifdef __LP64__
#define _lrotl __rolq
#define _lrotr __rorq
#else
#define _lrotl __rold
#define _lrotr __rord
#endif

#endif
