#!/bin/bash
# first compiler only
# Cross-compiling for ARM: each variant against gcc's code, what objects say of themselves, and what is out of reach.
# shellcheck source=_checks.sh
. "$ROOT/tests/scripts/_checks.sh"
ln -s "$HONE" arm-linux-gnueabihf-hone
cc=./arm-linux-gnueabihf-hone
run() {
    run_on arm-linux-gnueabihf "$@"
}

"$ROOT/tests/abi" --cc "$HONE" --target arm-linux-gnueabihf --functions 25 --flags=-marm 1-1
"$ROOT/tests/abi" --cc "$HONE" --target arm-linux-gnueabi --functions 25 2-2
"$ROOT/tests/abi" --cc "$HONE" --target arm-linux-gnueabi --functions 25 --flags='-march=armv7-a+fp -mfloat-abi=softfp' 3-3

write_sources
$cc -O2 -g -mtune=cortex-a9 -funwind-tables -fverbose-asm -S main.c
$cc -c main.s
$cc -O2 -marm -flto -static main.o answer.c -o whole
equal 42 "$(run whole)"
prints 'Version5 EABI, hard-float ABI' readelf -h whole
$cc -c -funwind-tables main.c
prints 'Tag_ABI_VFP_args: VFP registers' readelf -A main.o
prints 'pop \{.*r14\}' readelf -u main.o
prints '[$]t[[:space:]]+.*[$]d' bash -c "readelf -s main.o | tr '\n' ' '"
"$HONE" --target=arm-unknown-linux-gnueabi -c answer.c
lacks 'VFP' readelf -A answer.o
refuses 'VFP register arguments' $cc main.o answer.o -o mixed
refuses 'Armv7-A or later' $cc -march=armv6 -c answer.c
refuses 'only the Thumb' $cc -mcpu=cortex-m4 -marm -c answer.c
refuses 'floating-point unit' $cc -mcpu=cortex-m3 -c answer.c
refuses 'mno-unaligned-access' $cc -mno-unaligned-access -c answer.c
lacks 'linux|unix|__PIC__' "$HONE" --target=arm-none-eabi -ffreestanding -dM -E answer.c

# Literals and tables lie among more code than any load or short branch spans, and spills lie behind a large array.
python3 - > far.c << 'END'
print("#include <string.h>\n__attribute__((noipa)) const char *pass(const char *text) { return text; }")
print("volatile int cell; volatile double sum; int main(int count, char **arguments) { volatile char frame[17 << 20];")
print("frame[0] = 3; frame[sizeof frame - 1] = 2; for (int turn = 0; frame[sizeof frame - 1]--; turn++) {")
print(*(f"sum += {i}.25;" + '__asm__("nop");' * (i % 7) + f'sum -= !strlen(pass("{i}"));' for i in range(600)), 'if (count & 2) __asm__ volatile("' + "dmb;" * 270000 + '");')
for cases in 300, 17000:
    print("switch (count * 7 + turn) {", *(f"case {i}: cell += {i % 1000}; break;" for i in range(cases)), "}")
print("} return !(cell == 30 && sum == 359700 && frame[0] == 3 && arguments); }")
END
for flags in -O0 -O2 "-O1 -marm -fstack-clash-protection -fstack-protector-all"; do
    # shellcheck disable=SC2086
    $cc $flags far.c -o far
    run -s 33554432 far
done

cp "$ROOT"/examples/bare-metal/* .
for cpu in cortex-m3 cortex-m4; do
    equal $'the timer ticks\n20! = 2432902008176640000\n10000 e = 27182' "$(make -s run HONE="$HONE" CPU=$cpu 2>&1)"
done
prints '27182' make -sB run HONE="$HONE" CPU=cortex-m4 CFLAGS='-O2 -flto'
prints 'vdiv.f32' arm-none-eabi-objdump -d cortex-m4.elf
