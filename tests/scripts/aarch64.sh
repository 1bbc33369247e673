#!/bin/bash
# Cross-compiling for AArch64: the stages one by one, and what is out of an instruction's reach.
# shellcheck source=_checks.sh
. "$ROOT/tests/scripts/_checks.sh"
ln -s "$HONE" aarch64-linux-gnu-hone
cc=./aarch64-linux-gnu-hone
run() {
    qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"
}

write_sources
for level in -O0 -O1 -O2 -O3; do
    $cc -std=c11 -Wall -Wextra $level -g -march=armv8-a -mlittle-endian -fverbose-asm -fopt-info-optimized=remarks -S main.c
    $cc -c main.s
    $cc $level -static main.o answer.c -o whole
    prints 'R_AARCH64_CALL26\s+answer' aarch64-linux-gnu-objdump -dr main.o
    equal 42 "$(run whole)"
    prints inline $cc $level -Q --help=optimizers
done
refuses 'aarch64-linux-gnu' "$HONE" --target=aarch64_be-linux-gnu -c main.c
refuses binutils-aarch64-linux-gnu env PATH="$PWD" $cc main.o
refuses 'cross' $cc --sysroot="$PWD" main.o
refuses 'a processor' $cc -mcpu=pentium -c main.c
prints __ARM_FEATURE_DOTPROD $cc -mcpu=neoverse-n1 -dM -E answer.c
prints __ARM_FEATURE_CRYPTO $cc -march=armv8-a+crypto -mcpu=cortex-a53 -dM -E answer.c
prints __aarch64__ "$HONE" --target=aarch64-unknown-linux-gnu -dM -E answer.c

# The branch on a bit spans over 32 KB, the loop over 1 MB, and the frame over 16 MB.
python3 - > far.c << 'END'
print("volatile long cell; int main(int count, char **arguments) { volatile char frame[17 << 20]; frame[0] = 3;")
print("frame[sizeof frame - 1] = 2; for (cell = 0; frame[sizeof frame - 1]--;) { if (count & 2) {")
print("cell = 0x123456789;" * 9000, "}", '__asm__ volatile("' + "nop;" * 270000 + '");')
print("cell++; } return !(cell == 2 && frame[0] == 3 && arguments); }")
END
for level in -O0 -O2; do
    $cc $level far.c -o far
    run -s 33554432 far
done
