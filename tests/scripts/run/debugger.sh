#!/bin/bash
# gdb sees code that was loaded by hone --run, and by both kinds of libhone.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
debug() {
    gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set breakpoint pending on' -ex 'break answer.c:2' -ex run \
        -ex backtrace -ex continue --args "$@" > log 2>&1
    prints '^#0 +answer \(\) at answer.c:2$' cat log
    prints '^#1 .* in main \(.*\) at (main|host).c:' cat log
    prints 'exited normally' cat log
}
debug "$HONE" --run -g main.c answer.c
echo '_Thread_local int used; int *get(void) { return &used; }' > local.c
debug "$HONE" --run -g -O0 main.c answer.c local.c

cat > host.c << 'END'
#include <hone.h>
int main(void) {
    Hone *hone = hone_new(0, 0);
    hone_set_options(hone, "-g answer.c");
    hone_compile(hone);
    int result = ((int (*)(void))hone_lookup(hone, "answer"))();
    hone_free(hone);
    return result - 42;
}
END
build=$(dirname "$HONE")
for library in libhone.a libhone.so; do
    "$HONE" -g -I "$ROOT/include" host.c "$build/$library" -Wl,-rpath,"$build" -o host
    debug ./host
done
