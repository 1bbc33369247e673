#!/bin/bash
# Operands of asm that no register can serve are refused, and draw no internal error.
# shellcheck source=tests/scripts/_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

# compile TARGET TYPE OPERANDS
compile() {
    echo "typedef char Bytes __attribute__((vector_size(4)));
          void f($2 *p, int i) { $2 x = *p; __asm__ volatile(\"\" $3); *p = x; }" |
        "$HONE" --target="$1" -O2 -fverify -S -xc - -o operands.s
}

compile x86_64-linux-gnu long ': "=p"(x)'
refuses 'to take a flag' compile aarch64-linux-gnu float ': "=@cceq"(x)'
refuses 'names no output' compile x86_64-linux-gnu int ': "=@ccz"(x) : "0"(i)'
refuses 'does not fit' compile arm-linux-gnueabi Bytes ': "=@cceq"(x)'
refuses "gap in the x87's stack" compile i686-linux-gnu float ': "=u"(x)'
refuses "gap in the x87's stack" compile x86_64-linux-gnu 'long double' ': : "u"(x)'
