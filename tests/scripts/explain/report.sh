#!/bin/bash
# --explain tells each line's fate, measures the code that -c makes, and compares the levels' outputs.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > fates.c <<'SOURCE'
int far(int);
static int twice(int x) { return 2 * x; }
int fates(int *p, int n, int k) {
    int unused = n * k;
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += p[i] * (k * k);
    int zero = twice(3) - 6;
    if (zero)
        sum = far(sum);
    while (far(sum))
        sum++;
    return sum;
}
SOURCE
"$HONE" --explain -Wall fates.c > report 2> warnings
equal 1 "$(grep -c 'warning: unused variable' warnings)"
# note_after TEXT PATTERN: a note on the line with that text matches.
note_after() {
    # shellcheck disable=SC2016 # The dollar is awk's.
    prints "$2" awk -v text="$1" '/^ +[0-9]+ / { is_there = index($0, text) } is_there' report
}
note_after 'int unused' 'removed as dead'
note_after 'for (int i' 'loop vectorized'
note_after 'sum += p[i]' 'moved out of the loop'
note_after 'int zero' 'inlined twice into fates'
note_after 'sum = far' 'never run'
note_after 'while (far' 'not vectorized'
note_after 'int sum' 'sum is kept in r'
prints 'instructions +[0-9]+ +- +- +-' "$HONE" --explain --function=twice fates.c
lacks 'twice \(' "$HONE" --explain --function=fates fates.c
refuses "no function named 'thrice'" "$HONE" --explain --function=thrice fates.c
refuses 'same as the output' "$HONE" --explain=fates.c fates.c
refuses 'need --explain' "$HONE" --time fates.c
prints 'line +code \| at -Os' "$HONE" --explain -Os -xc - < fates.c
equal "$("$HONE" --explain fates.c | grep -v fates.c)" "$("$HONE" --explain -xc <(cat fates.c) | grep -v /dev/fd)"
refuses 'missing.c: No such file' "$HONE" --explain missing.c
prints 'warning: .* function to explain' "$HONE" --explain -xc - <<< 'int number;'
"$HONE" --explain -MD -c fates.c -o fates.o > /dev/null
files_are fates.c report warnings
echo 'int f(void) { return missing; }' > broken.c
refuses 'broken\.c:1:22: error' "$HONE" --explain=broken.html broken.c
[ ! -e broken.html ] || fail "a page was left"

# Code that no level compiles is explained too, and a function that ends in another file keeps its own lines.
cat > skipped.c <<'SOURCE'
#define TRACE(x) if (0) far(x)
int far(int);
int skipped(int n) {
    if (sizeof n == 1) {
        while (n)
            n = far(1);
    }
    TRACE(2);
    n = far(3); TRACE(n);
    return n;
    far(4);
}
int generated(int n) {
    n = far(5);
#line 90 "grammar.y"
    return n + 1;
}
SOURCE
"$HONE" --explain skipped.c > report
for text in 'while (n)' 'far(1)' 'TRACE(2)' 'far(4)'; do
    note_after "$text" 'it can never run'
done
equal 4 "$(grep -c 'it can never run' report)"
note_after 'far(5)' '14 +[1-9]'

# The sizes are those of the objects, on each kind of target, and where the assembler makes them.
echo 'void idle(void) { __asm__("nop"); }' >> fates.c
for target in x86_64-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf i686-linux-gnu; do
    sizes=
    for level in 0 1 2 3; do
        "$HONE" --target=$target -O$level -c fates.c
        sizes+=" +$(readelf -sW fates.o | awk '$8 == "fates" { print $3 }')"
    done
    prints "bytes$sizes" "$HONE" --explain --target=$target --function=fates fates.c
done

{
    echo 'int far(int); int crowded(void) {'
    for i in $(seq 20); do echo "int v$i = far($i);"; done
    echo "return $(seq -s ' * ' -f 'far(v%g)' 20); }"
} > crowded.c
prints 'spills( +[0-9]+){2} +[1-9][0-9] ' "$HONE" --explain crowded.c

write_sources
prints 'inlined answer into main' "$HONE" --explain -flto main.c answer.c
"$HONE" -O2 -flto -c answer.c
prints 'inlined answer into main' "$HONE" --explain -flto main.c answer.o
lacks 'inlined' "$HONE" --explain main.c answer.c

prints 'Cycles are from the (processor|time-stamp)' "$HONE" --explain --time main.c answer.c
"$HONE" --explain --time --target=aarch64-linux-gnu main.c answer.c > emulated
prints 'All levels print the same' cat emulated
lacks ' ms |ycles' cat emulated
cat > overflow.c <<'SOURCE'
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int x = atoi(words[count - 1]);
    printf("%d\n", x + 1 > x);
}
SOURCE
prints 'outputs differ.*undefined behaviour' "$HONE" --explain --time overflow.c -- 2147483647
prints 'All levels print the same' "$HONE" --explain --time overflow.c -- 5
