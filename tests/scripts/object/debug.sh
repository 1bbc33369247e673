#!/bin/bash
# -g: debuggers find functions and lines, through either way of writing the object, and the code stays the same.
# shellcheck source=tests/scripts/_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

mkdir 'a "folder"'
cat > 'a "folder"/inner.h' <<'C'
__attribute__((noinline)) static int inner(volatile int *p) {
    return *p;
}
C
cat > main.c <<'C'
#include <inner.h>
__attribute__((noinline)) int outer(int *p) {
    int sum = inner(p);
    return sum + 1;
}
int main(int count, char **words) {
    return outer(count > 1 ? &count : 0) + !words;
}
C

check_program() {
    gdb -batch -nx -ex run -ex backtrace ./main > trace 2>&1
    prints '^#0 .*inner \(.*\) at .*a "folder"/inner.h:2$' cat trace
    prints '^#1 .* outer \(.*\) at main.c:3$' cat trace
    prints '^#2 .* main \(.*\) at main.c:7$' cat trace
    prints "^outer at $PWD/main.c:[23]" addr2line -fpe main "$(nm main | sed -n 's/ T outer$//p')"
    lacks 'Warning|Error' readelf --debug-dump=info,rawline,aranges,Ranges,frames main
}

for options in '-O0 -g' '-O2 -g -ffunction-sections' '-O2 -gdwarf-4 -fno-asynchronous-unwind-tables'; do
    read -ra flags <<< "$options"
    "$HONE" "${flags[@]}" -I'a "folder"' main.c -o main
    check_program
    "$HONE" "${flags[@]}" -I'a "folder"' -S main.c
    "$HONE" main.s -o main
    check_program
done

for level in -O0 -O2; do
    "$HONE" $level -c "$ROOT/examples/mandelbrot.c" -o code.o
    plain=$(objdump -s -j .text code.o)
    "$HONE" $level -g -c "$ROOT/examples/mandelbrot.c" -o code.o
    equal "$plain" "$(objdump -s -j .text code.o)"
done

"$HONE" -g -ffile-prefix-map="$PWD=/elsewhere" -I"$PWD/a \"folder\"" -c "$PWD/main.c"
lacks "$PWD" strings -a main.o
prints 'DW_AT_name.*: /elsewhere/main.c' readelf --debug-dump=info main.o

"$HONE" -fverbose-asm -I'a "folder"' -S main.c
prints '# main.c:4: return sum \+ 1;' cat main.s
prints '\)\s+# sum$' cat main.s
"$HONE" -c main.s
