#!/bin/bash
# -fopt-info-vec says for each loop what was done, or what stood in the way, and says nothing else.
set -eu

cat > loops.c <<'END'
void g(void);
#define EACH for (int i = 0; i < n; i++)
void add(int *a, int *b, int n) { EACH a[i] += b[i]; }
float sum(float *a, int n) { float s = 0; EACH s += a[i]; return s; }
void calls(int n) { EACH g(); }
void spread(int *a, int n) { EACH a[i + 1] = a[i] * 3 + a[i + 1]; }
void look_up(int *a, int *b, int n) { EACH a[i] = b[a[i]]; }
int find(int *a, int n) { EACH if (a[i] == 5) return i; return -1; }
void some(short *a, int n) { EACH if (a[i] < 0) a[i] = 0; }
unsigned hash(unsigned *a, int n) { unsigned h = 0; EACH h = h * 31 + a[i]; return h; }
void divide(int *a, int by, int n) { EACH a[i] /= by; }
void nest(int **a, int n) { for (int j = 0; j < n; j++)
    EACH a[j][i] ^= 1; }
int tenth(int x) { return x / 10; }
END

"$HONE" -O2 -c loops.c -fopt-info-vec 2> done.txt
"$HONE" -O2 -c loops.c -fopt-info-vec-missed 2> missed.txt
expect() {
    grep -q "^loops.c:$2:[0-9]*: $3" "$1" || { echo "no remark '$3' at line $2:"; cat "$1"; exit 1; }
}
expect done.txt 3 'optimized: loop vectorized: .* iterations at a time.*if the arrays do not overlap'
expect done.txt 13 'optimized: loop vectorized'
test "$(wc -l < done.txt)" = 2
while read -r line reason; do
    expect missed.txt "$line" "missed: loop not vectorized: .*$reason"
done <<'END'
4 -ffast-math would allow it
5 a call at line 5
6 just written\|the one before
7 does not move by a constant step
8 more than one way
9 store to .a at line 9 is made in only some iterations
10 the one before
11 division at line 11
12 another loop
END
test "$(wc -l < missed.txt)" = 9

"$HONE" -O2 -ffast-math -c loops.c -fopt-info 2> all.txt
expect all.txt 4 'optimized: loop vectorized'
expect all.txt 14 'optimized: replaced a division'
