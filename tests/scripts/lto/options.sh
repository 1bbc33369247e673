#!/bin/bash
# Each function keeps the options of its own file, and types from different files alias as C says.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

echo 'int overflows(int x) { return x + 1 < x; }' > wrapping.c
echo 'int pun(int *i, short *s) { *i = 1; *s = 0; return *i; }' > loose.c
echo 'int is_nan(double x) { return x != x; }' > exact.c
echo 'int count_bits(unsigned x) { return __builtin_popcount(x); }' > newer.c
echo 'void fill(char *); int guarded(void) { char text[64]; fill(text); return text[0]; }' > hardened.c
echo 'int unoptimized(int x) { int copy = x; return copy; } static int spare(void) { return 0; }' > slow.c
cat > types.c << 'END'
struct point { int x; union { long whole; char bytes[8]; } y; };
typedef enum { OFF, ON } State;
void move(struct point *p) { p->x = 2, p->y.bytes[0] = 3; }
void turn_on(State *state) { *state = ON; }
void fill(char *text) { text[0] = 0; }
END
cat > main.c << 'END'
#include <stdio.h>
typedef struct point { int x; union { long whole; char bytes[8]; } y; } Point;
int overflows(int), pun(int *, short *), is_nan(double), count_bits(unsigned), guarded(void), unoptimized(int);
void move(Point *), turn_on(unsigned *);
volatile int largest = 0x7fffffff;
volatile double not_a_number = __builtin_nan("");
Point point, *volatile one = &point, *volatile other = &point;
int word, *volatile first = &word, *volatile second = &word;
int main(int count, char **words) {
    printf("%d %d %d ", overflows(largest), pun(first, (short *)second), is_nan(not_a_number));
    Point *p = one;
    unsigned *state = (unsigned *)first;
    p->x = 1, p->y.whole = 0, *state = 7;
    move(other);
    turn_on((unsigned *)second);
    printf("%d %ld %u ", p->x, p->y.whole, *state);
    printf("%d %d\n", guarded(), count > 5 ? count_bits(largest) : unoptimized(count));
}
END
"$HONE" -O2 -flto -c -fwrapv wrapping.c
"$HONE" -O2 -flto -c -fno-strict-aliasing loose.c
"$HONE" -O2 -flto -c exact.c types.c
"$HONE" -O2 -flto -c -march=x86-64-v3 newer.c
"$HONE" -O2 -flto -c -fstack-protector-strong -fcf-protection hardened.c
"$HONE" -O0 -flto -c slow.c
"$HONE" -Ofast -flto -c main.c
"$HONE" -O3 -flto -fverify ./*.o -fopt-info-all=remarks
equal '1 0 1 2 3 1 0 1' "$(./a.out)"
for name in overflows pun move turn_on; do
    prints "inlined $name into main" cat remarks
done
prints 'count_bits is not inlined into main: it may use an instruction set' cat remarks
lacks stack_chk objdump --disassemble=main a.out
prints stack_chk_fail objdump --disassemble=guarded a.out
prints '\(%rbp\)' objdump --disassemble=unoptimized a.out
prints spare nm a.out

# Assembly that defines symbols cannot wait for the link.
printf 'int f(void) { __asm__ volatile("again: nop"); return 1; }' > label.c
prints 'label.c: missed: .*its assembly defines a symbol' "$HONE" -O2 -flto -fopt-info-missed -c label.c
printf 'int f(void) { __asm__ volatile("1: rep; nop\\n .p2align 2\\nagain%%=: lock; incl (%%%%rsp)" :); return 1; }' > local.c
lacks missed "$HONE" -O2 -flto -fopt-info-missed -c local.c
prints hone_lto readelf -S local.o

# The assembler is told of each file's processor, though the link is not. Files for different ABIs are refused.
echo 'int crc(int a) { __asm__("crc32w %w0, %w0, %w0" : "+r"(a)); return a; }' > crc.c
"$HONE" --target=aarch64-linux-gnu -O2 -flto -march=armv8-a+crc -c crc.c
"$HONE" --target=aarch64-linux-gnu -shared crc.o -o crc.so
prints crc32w aarch64-linux-gnu-objdump -d crc.so
"$HONE" --target=arm-none-eabi -flto -mcpu=cortex-m4 -mfloat-abi=hard -c exact.c
"$HONE" --target=arm-none-eabi -flto -mcpu=cortex-m4 -mfloat-abi=soft -c wrapping.c
refuses "'wrapping.o' is compiled for another ABI" "$HONE" --target=arm-none-eabi -r exact.o wrapping.o
