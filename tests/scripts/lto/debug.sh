#!/bin/bash
# Debug information survives the link: lines, inlined frames from other files, variables and types, in every part.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

mkdir library
cat > library/shapes.c << 'END'
struct box { int width, height; };
int boxes_seen = 5;
static int calls = 2;
__attribute__((noinline)) void stop(int value) { __asm__ volatile("" : : "r"(value) : "memory"); calls++; }
int area(struct box *box) {
    stop(box->width + calls);
    return box->width * box->height + boxes_seen++;
}
END
echo 'int unseen(int x) { return x + 1; }' > plain.c
cat > main.c << 'END'
struct box { int width, height; };
int area(struct box *), unseen(int);
static volatile int calls = 7;
struct box box = {3, 4};
int main(void) {
    box.width = unseen(calls);
    return area(&box) != 37;
}
END
"$HONE" -O2 -flto -c plain.c
(cd library && "$HONE" -O2 -g -flto -c shapes.c)
"$HONE" -O2 -g3 -flto -c main.c
for parts in one max; do
    "$HONE" -flto-partition=$parts main.o library/shapes.o plain.o
    ./a.out
    gdb -nx -batch -ex 'break stop' -ex run -ex backtrace -ex 'print box' -ex "print 'main.c'::calls" \
        -ex "print 'shapes.c'::calls" -ex up -ex 'ptype struct box' a.out > session 2>&1
    prints '#0 +stop \(value=.*10\) at shapes.c:4' cat session
    prints '#1 .* in area \(box=.*\) at .*shapes.c:6' cat session
    prints '#2 +main \(\) at main.c:7' cat session
    prints '^6\s+stop\(box->width' cat session
    prints '1 = \{width = 8, height = 4\} \S+ = 7 \S+ = 2 ' xargs -a session
    prints 'int height;' cat session
done

# -g changes no code, and paths are mapped as when compiling.
for debug in -g0 -g3; do
    "$HONE" -O2 -flto $debug -ffile-prefix-map="$PWD"=/source -c "$PWD"/{main,plain,library/shapes}.c
    "$HONE" main.o shapes.o plain.o
    objcopy -O binary -j .text a.out text$debug
done
cmp text-g0 text-g3
lacks "$PWD" strings a.out main.o
