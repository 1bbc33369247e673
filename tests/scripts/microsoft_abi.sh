#!/bin/sh
# Functions with the attribute ms_abi call, and are called by, gcc's.
set -eu
cat >both.h <<'END'
#define MS __attribute__((ms_abi))
typedef struct { float x, y; } Small;
typedef struct { long a, b, c; } Large;
MS double mixed(int a, double b, char c, float d, long e, double f);
Large MS records(Small small, Large large, long double extended, _Complex float z, Small last);
long double MS extended(long double x);
__int128 MS wide(__int128 x);
MS double variadic(int count, ...);
void clobber(void);
END
cat >callee.c <<'END'
#include "both.h"
MS double mixed(int a, double b, char c, float d, long e, double f) { clobber(); return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f; }
Large MS records(Small small, Large large, long double extended, _Complex float z, Small last) {
    large.a += small.y + extended + __imag__ z + last.x;
    return large;
}
long double MS extended(long double x) { return x * 2; }
__int128 MS wide(__int128 x) { return x << 64; }
END
cat >caller.c <<'END'
#include "both.h"
static double (MS *volatile pointer)(int, double, char, float, long, double) = mixed;
int main(int count, char **arguments) {
    double kept = count * 1.5;
    Large given = {1, 2, 3}, got = records((Small){1, 2}, given, 4, 8i, (Small){16, 32});
    if (got.a != 31 || got.c != 3 || given.a != 1 || extended(21) != 42 || wide(3) >> 64 != 3)
        return 1;
    return !(pointer(1, 2, 3, 4, 5, 6) + kept == 92.5 && variadic(4, 1.0, 2.0, 3.0, 4.0) == 10 && arguments[0]);
}
END
cat >support.c <<'END'
#include "both.h"
void clobber(void) { __asm__ volatile("pcmpeqd %xmm6, %xmm6; pcmpeqd %xmm7, %xmm7; xorl %esi, %esi; xorl %edi, %edi"); }
MS double variadic(int count, ...) {
    __builtin_ms_va_list list;
    double sum = 0;
    __builtin_ms_va_start(list, count);
    while (count--)
        sum += __builtin_va_arg(list, double);
    return sum;
}
END
gcc -O2 -c support.c callee.c caller.c
for level in -O0 -O2; do
    "$HONE" $level -fverify callee.c caller.o support.o -o called
    "$HONE" $level -fverify caller.c callee.o support.o -o calling
    ./called
    ./calling
done
