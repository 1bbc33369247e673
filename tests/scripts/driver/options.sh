#!/bin/bash
# Which options are accepted, which are refused, and how they combine.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

echo 'int main(void) { return 0; }' > empty.c
macros() {
    "$HONE" -dM -E "$@" empty.c
}

"$HONE" -c empty.c -pipe -mtune=generic -march=x86-64 -fno-tree-vectorize -falign-loops=32 --param inline-unit-growth=9 \
    -Wno-such-warning -Wstringop-overflow=2 -Werror=cast-align -fno-sanitize=all -mno-avx -fexcess-precision=standard
for option in -fsanitize=address -fopenmp --coverage -fprofile-generate -pg -ftrapv -mavx512f -mx32 -fstack-check; do
    refuses 'not supported' "$HONE" $option -c empty.c
done
for option in -Wsuch-warning -fsuch-thing --such -std=c77 -Oops -fvisibility=shy -gx -march=abacus; do
    refuses "unrecognized .*option '$option'" "$HONE" $option -c empty.c
done
prints 'valid for C\+\+ but not for C' "$HONE" -std=c++17 -fno-rtti -c empty.c
refuses "did you mean '-fwrapv'" "$HONE" -fwarpv -c empty.c
refuses "missing argument to '-o'" "$HONE" empty.c -o
refuses 'x86_64-linux-gnu' "$HONE" --target=sparc-sun-solaris -c empty.c
"$HONE" --target=x86_64-pc-linux-gnu -c empty.c
ln -s "$HONE" mips-linux-gnu-hone
refuses "'mips-linux-gnu' is not supported" ./mips-linux-gnu-hone -c empty.c
refuses 'no pass' "$HONE" -fdump-ir=nothing -c empty.c
refuses 'is not C' "$HONE" -c empty.cpp

lacks __OPTIMIZE__ macros -O2 -O0
prints __OPTIMIZE_SIZE__ macros -Os
prints __FAST_MATH__ macros -Ofast
lacks __FAST_MATH__ macros -Ofast -O2
lacks __FAST_MATH__ macros -fno-fast-math -Ofast
prints '__STDC_VERSION__ 199901L' macros --std=iso9899:1999
prints __STRICT_ANSI__ macros -ansi
prints '__PIE__ 2' macros
lacks __PIE__ macros -fPIC
lacks __PIC__ macros -fno-pie
prints '__STDC_HOSTED__ 0' macros -ffreestanding
prints __CHAR_UNSIGNED__ macros -fno-signed-char
lacks __SSP macros -fstack-protector-strong -fno-stack-protector
prints 'define B 2' macros -DA -Wp,-DB=2,-UA -Xpreprocessor -DC
lacks 'define A ' macros -DA -Wp,-DB=2,-UA

echo __DATE__ __TIME__ __FILE__ > stamp.c
SOURCE_DATE_EPOCH=86461 prints '"Jan  2 1970" "00:01:01" "there/stamp.c"' \
    "$HONE" -E -P -ffile-prefix-map="$PWD"=there "$PWD/stamp.c"
SOURCE_DATE_EPOCH=soon refuses SOURCE_DATE_EPOCH "$HONE" -E stamp.c

# Every warning that gcc knows.
mapfile -t warnings < <(gcc -Q --help=warnings,c | awk '$1 ~ /^-W[^=<]*[^-=<]$/ { print $1 }')
[ "$(gcc -dumpversion)" != 12 ] || "$HONE" -fsyntax-only -w "${warnings[@]}" empty.c
