#!/bin/bash
# Each kind of definition lands in the section, and with the binding, that linkers expect.
# shellcheck source=tests/scripts/_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > kinds.c <<'C'
int blank, stated = 0, set = 1;
const int constant = 2;
int *const relocated = &set;
_Thread_local int thread_blank, thread_set = 3;
__attribute__((section("mine"))) const int mine_constant = 4;
__attribute__((section("mine"))) int mine_variable = 5;
__attribute__((section(".bss.mine"))) int mine_blank;
__attribute__((noinit)) int survivor;
__attribute__((weak, visibility("hidden"))) int shy = 6;
extern __attribute__((weak)) int absent;
extern __attribute__((weak)) int unmentioned;
const char *text(void) { return &absent ? "text" : 0; }
double scale(double x) { return x * 1.25; }
__attribute__((cold)) void rare(void) {}
int main(void) { return 0; }
C

# symbols OPTIONS...: the symbol table, from -c and from -S and as.
symbols() {
    "$HONE" "$@" -c kinds.c -o direct.o
    "$HONE" "$@" -S kinds.c
    as --fatal-warnings kinds.s -o assembled.o
}

has() {
    prints "$1" objdump -ht direct.o
    prints "$1" objdump -ht assembled.o
}

symbols -O2
for pair in '.bss blank' '.bss stated' '.data set' '.rodata constant' '.data.rel.ro relocated' '.tbss thread_blank' \
    '.tdata thread_set' 'mine mine_constant' 'mine mine_variable' '.bss.mine mine_blank' '.text.unlikely rare'; do
    has " ${pair% *}\s+[0-9a-f]+ ${pair#* }$"
done
prints '\.noinit +NOBITS' readelf -SW direct.o
has ' w .*\.hidden shy'
has ' w .*\*UND\*.* absent'
has '\.rodata\.str1\.1'
has '\.rodata\.cst8'
has '\.note\.GNU-stack'
lacks unmentioned nm direct.o assembled.o
prints 'mine +PROGBITS.* WA ' readelf -SW direct.o

symbols -fno-pie -fcommon
has ' \.rodata\s+[0-9a-f]+ relocated$'
has '\*COM\*.* blank$'

symbols -ffunction-sections -fdata-sections -fcf-protection
has ' \.text\.scale\s+[0-9a-f]+ scale$'
has ' \.data\.set\s+[0-9a-f]+ set$'
prints 'x86 feature: IBT, SHSTK' readelf -n direct.o
prints 'x86 feature: IBT, SHSTK' readelf -n assembled.o
"$HONE" -Wl,--gc-sections direct.o -o program
lacks ' scale$' nm program

echo '__attribute__((section(".bss.full"))) int full = 1;' > full.c
refuses 'full.c:1:[0-9]+: error: only zero initializers' "$HONE" -c full.c
