#!/bin/bash
# -fopt-info reports decisions at their lines, and -fverbose-asm names the variables that live in registers.
set -euo pipefail

cat > sum.c <<'END'
void scan(int *);
static int step(int x) { return 3 * x + 1; }
int sum(int *a, int n) {
    int total = 0, limit;
    scan(&limit);
    for (int i = 0; i < n; i++)
        total += step(a[i]);
    *a = 1;
    *a = limit / 10;
    return total;
}
END
"$HONE" -O2 -S -fverbose-asm -fopt-info-all=remarks sum.c
grep -q '^sum.c:7:[0-9]*: optimized: inlined step into sum$' remarks
grep -q '^sum.c:8:[0-9]*: optimized: removed a store' remarks
grep -q '^sum.c:9:[0-9]*: optimized: replaced a division' remarks
grep -q '^sum.c:5:[0-9]*: missed: limit stays in memory: its address is passed to a call' remarks
grep -q '# computes total$' sum.s
grep -q '# limit$' sum.s

# Neither option changes the code.
"$HONE" -O2 -S sum.c -o plain.s
diff <(sed -e '/^\t#/d' -e 's/\t# .*//' sum.s) plain.s
