#!/bin/bash
# Compiling for i386: the ways to ask for it, calls to and from gcc's code, and hardening.
# first compiler only
# shellcheck source=_checks.sh
. "$ROOT/tests/scripts/_checks.sh"
ln -s "$HONE" i686-linux-gnu-hone
cc=./i686-linux-gnu-hone
run() {
    run_on i686-linux-gnu "$@"
}

ulimit -c 0
write_sources
"$HONE" --target=x86_64-linux-gnu -m32 -O2 -g main.c answer.c -o whole
equal 42 "$(run whole)"
prints __x86_64__ $cc -m64 -dM -E answer.c
prints __i386__ "$HONE" --target=i686-pc-linux-gnu -march=i686 -msse2 -mfpmath=sse -dM -E answer.c
refuses 387 $cc -mfpmath=387 -c answer.c
echo 'int __attribute__((fastcall, regparm(1))) f(void);' > conflict.c
refuses conflicts $cc -c conflict.c
"$ROOT/tests/abi" --cc "$HONE" --target i686 1

cat > guarded.c << 'END'
#include <string.h>
__attribute__((noinline, regparm(3))) int deep(int a, int b, int c) {
    volatile char frame[100000];
    frame[a] = b;
    return frame[a] + c;
}
__attribute__((noinline)) void fill(char *buffer, int size) { memset(buffer, 1, size); }
int main(int count, char **arguments) {
    char buffer[16];
    fill(buffer, count > 1 ? 32 : 16);
    return deep(count, 2, buffer[3]) != 3 || !arguments;
}
END
for level in -O0 -O2; do
    $cc $level -fstack-protector-strong -fstack-clash-protection -fcf-protection guarded.c -o guarded
    run guarded
    if run guarded overrun 2> message; then fail "the overrun went unnoticed"; fi
    prints "stack smashing" cat message
    prints endbr32 i686-linux-gnu-objdump -d guarded
done
