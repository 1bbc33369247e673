/* The vector intrinsics, and the common ones on general registers. */
#ifndef _X86INTRIN_H_INCLUDED
#define _X86INTRIN_H_INCLUDED

#include <immintrin.h>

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

__INTRINSIC unsigned _rotl(unsigned __value, int __count) {
    return __value << (__count & 31) | __value >> (-(unsigned)__count & 31);
}

__INTRINSIC unsigned _rotr(unsigned __value, int __count) {
    return __value >> (__count & 31) | __value << (-(unsigned)__count & 31);
}

#define _rdtsc() __rdtsc()
#define _bswap(value) ((int)__builtin_bswap32(value))
#define _bswap64(value) ((long long)__builtin_bswap64(value))
#define _popcnt32(value) __builtin_popcount(value)
#define _popcnt64(value) __builtin_popcountll(value)
#define _bit_scan_forward(value) __builtin_ctz(value)
#define _bit_scan_reverse(value) (31 - __builtin_clz(value))

#endif
