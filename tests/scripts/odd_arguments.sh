#!/bin/bash
# Types at the edges of the calling conventions cross calls to and from gcc's code, in registers and on the stack.
# first compiler only
# shellcheck source=tests/scripts/_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > both.h <<'C'
typedef int Ints __attribute__((vector_size(16)));
typedef float OneFloat __attribute__((vector_size(4)));
typedef double OneLane __attribute__((vector_size(8)));
typedef struct { float first, none[0]; } EmptyArray;
typedef struct { double first, rest[]; } Flexible;
typedef struct __attribute__((packed)) { Ints all; } PackedVector;
typedef struct { int : 3; } SmallPadding;
typedef struct { long long : 64, : 64, : 64; } LargePadding;
typedef struct { long long none[0]; } EmptyWords;
typedef struct { Ints none[0]; } EmptyVectors;
#define EACH(X) X(OneLane, 8) X(EmptyArray, 4) X(Flexible, 8) X(PackedVector, 16) X(SmallPadding, 0) X(LargePadding, 0)
static const char pattern[] = "abcdefghijklmnopqrstuvwxyz";
C
cat > callee.c <<'C'
#include "both.h"
#include <stdarg.h>
#include <string.h>
#define DEFINE(T, size) \
    T pass##T(int *right, ...) { \
        va_list list; \
        va_start(list, right); \
        T first = va_arg(list, T); \
        for (int i = 0; i < 9; i++) { \
            T next = va_arg(list, T); \
            *right += !memcmp(&next, pattern, size) && va_arg(list, int) == i; \
        } \
        va_end(list); \
        return first; \
    } \
    T fixed##T(T value, int *right) { ++*right; return value; }
EACH(DEFINE)
int after(int first, EmptyWords words, int second, EmptyVectors vectors, int third) { return first + second * third; }
int unnamed(int first, ...) {
    va_list list;
    va_start(list, first);
    va_arg(list, EmptyVectors);
    return va_arg(list, int);
}
OneFloat scale(int first, OneFloat value, int second) { return value * (float)(first - second); }
C
cat > caller.c <<'C'
#include "both.h"
#include <stdio.h>
#include <string.h>
#define CALL(T, size) { \
        T pass##T(int *, ...), fixed##T(T, int *), x; \
        int right = 0; \
        memcpy(&x, pattern, sizeof x); \
        T back = fixed##T(pass##T(&right, x, x, 0, x, 1, x, 2, x, 3, x, 4, x, 5, x, 6, x, 7, x, 8), &right); \
        if (right != 10 || memcmp(&back, pattern, size)) puts(#T); \
    }
OneFloat scale(int first, OneFloat value, int second);
int after(int, EmptyWords, int, EmptyVectors, int), unnamed(int, ...);
int main(void) {
    EACH(CALL)
    if (scale(7, (OneFloat){1.5f}, 3)[0] != 6) puts("OneFloat");
    if (after(1, (EmptyWords){}, 2, (EmptyVectors){}, 3) != 7) puts("after");
#if !defined __arm__ || defined __hone__ // There, gcc's callers align what its va_arg does not.
    if (unnamed(1, (EmptyVectors){}, 2) != 2) puts("unnamed");
#endif
}
C

for target in x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf; do
    flags=(-Wno-psabi)
    [ $target != i686-linux-gnu ] || flags+=(-msse2)
    for pair in caller:callee callee:caller; do
        "$target-gcc" "${flags[@]}" -c "${pair%:*}.c" -o theirs.o
        "$HONE" --target=$target -O2 -static "${pair#*:}.c" theirs.o -o program
        equal '' "$(run_on $target ./program || echo "$target $pair died")"
    done
done
