#!/bin/bash
# Each optimization works across files, says so in a remark, and leaves the program's meaning alone.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > library.c << 'END'
#define APART __attribute__((noinline))
typedef struct { int (*measure)(int); } Shape;
int scale = 8, last_input, never_used[100] = {1};
int (*hook)(int);
int unused(void) { return never_used[3]; }
int square(int x) { return x * x; }
APART int cube(int x) { return x * x * x; }
APART int divide(int x, int by) { last_input = x; return x / by; }
APART long sum(const long *items, int count, long (*weigh)(long, long)) {
    long total = 0;
    for (int i = 0; i < count; i++)
        total += weigh(items[i], i);
    return total;
}
APART int first_twin(int x) { return x * 77 + (x >> 3); }
APART int left(int x) { return x * 31 ^ 5; }
void install(void) { hook = square; }
APART int measure(const Shape *shape, int x) { return shape->measure(x) + 1; }
END
cat > main.c << 'END'
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
typedef struct { int (*measure)(int); } Shape;
extern int scale, (*hook)(int);
int square(int), cube(int), divide(int, int), first_twin(int), left(int), measure(const Shape *, int);
long sum(const long *, int, long (*)(long, long));
void install(void);
static long plain(long item, long place) { return item; }
static long placed(long item, long place) { return item * place; }
static int area(int x) { return 3 * x * x; }
APART int second_twin(int x) { return x * 77 + (x >> 3); }
APART int right(int x) { return x * 31 ^ 5; }
int (*volatile pointers[])(int) = {left, right};

int main(int count, char **words) {
    long items[] = {count, 2, 3};
    Shape *shape = malloc(sizeof *shape), *volatile stranger = malloc(sizeof *shape);
    shape->measure = area;
    __builtin_memcpy(stranger, (void *)pointers, sizeof *shape);
    install();
    cube(count);
    printf("%d %d %d ", square(count + 1) * scale, cube(count + 1), divide(100 * count, 7) + divide(count, 7));
    printf("%ld %ld ", sum(items, count + 2, plain), sum(items, count + 2, placed));
    printf("%d %d %d ", first_twin(count), second_twin(count + 1), pointers[0] == pointers[1]);
    printf("%d %d %d\n", hook(count + 2), measure(shape, count), measure(stranger, count));
}
END
"$HONE" -O2 -flto -c main.c library.c
"$HONE" -fverify -fopt-info-optimized=remarks main.o library.o
equal '32 8 14 6 8 77 154 0 9 4 27' "$(./a.out)"

while read -r remark; do
    prints "^$remark" cat remarks
done << 'END'
main.c:23:[0-9]+: optimized: inlined square into main
library.c:3:5: optimized: made scale a constant
library.c:3:[0-9]+: optimized: removed the stores to last_input
library.c:8:.*every call passes the same constant as argument 2 of divide
library.c:7:.*found cube to be pure
library.c:5:5: optimized: removed the unused function unused
library.c:3:.*removed the unused variable never_used
main.c:24:.*specialized sum for this call's constant arguments
.*folded (first|second)_twin into the identical function
main.c:26:.*made an indirect call direct: square is its only possible target
library.c:18:.*speculatively behind a compare: area is its likely target
END
lacks 'unused|never_used|scale|last_input|hook|square|plain|placed' nm a.out
equal 1 "$(nm a.out | grep -c _twin)"
equal 1 "$(objdump --disassemble=main a.out | grep -c 'call.*<cube')"
lacks 'idiv' objdump --disassemble=divide a.out
prints 'cmp' objdump --disassemble=measure a.out

for pass in statics call-targets constant-arguments specialize fold-functions; do
    "$HONE" -fverify -fno-$pass main.o library.o
    equal '32 8 14 6 8 77 154 0 9 4 27' "$(./a.out)"
done

# Twins whose addresses may be compared share their code and keep their addresses. Attributes forbid both kinds of change.
{
    for name in one other; do
        echo "__attribute__((noinline ATTRIBUTE)) int $name(volatile int *p, int n) {"
        for i in {1..20}; do echo "    p[$i % n] += $i;"; done
        echo '    return *p; }'
    done
    echo 'int (*volatile both[])(volatile int *, int) = {one, other};'
    echo 'int main(void) { int a[3] = {0}, b[3] = {0}, c[3] = {0};'
    echo '    return (both[0] == both[1]) | (both[1](a, 3) != 63) | (one(b, 2) != 110) | (one(c, 1) != 210); }'
} > twins.c
"$HONE" -O2 -flto -fverify -DATTRIBUTE= twins.c -fopt-info-optimized=remarks
./a.out
prints 'stays as a jump' cat remarks
prints 'specialized one' cat remarks
"$HONE" -O2 -flto -DATTRIBUTE=,noclone,no_icf twins.c -fopt-info-optimized=remarks
./a.out
lacks 'folded|specialized' cat remarks

# A call that must not survive is judged after the link's optimization.
echo '__attribute__((error("too big"))) void no(void); void check(int x) { if (x > 5) no(); }' > check.c
echo 'void check(int); int main(void) { check(SIZE); }' > user.c
"$HONE" -O2 -flto -DSIZE=5 check.c user.c
refuses "user.c:1:[0-9]+: error: call to 'no' declared with attribute error: too big" \
    "$HONE" -O2 -flto -DSIZE=6 check.c user.c
