#!/bin/bash
# AArch64: calls to and from gcc's code, line tables and notes through either way of writing the object.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

triple=aarch64-linux-gnu
"$ROOT/tests/abi" --cc "$HONE" --target $triple 1-3

cat > k.c <<'C'
int scale(int factor) {
    int product = factor * 7;
    return product;
}
int main(int count, char **words) { return scale(count) != 7 || !words; }
C
for level in -O0 -O2; do
    options=("--target=$triple" "$level" -g -fverbose-asm -mbranch-protection=standard)
    "$HONE" "${options[@]}" -c k.c -o direct.o
    "$HONE" "${options[@]}" -S k.c
    "$HONE" "${options[@]}" -c k.s -o assembled.o
    prints '// k.c:2: int product' cat k.s
    for object in direct.o assembled.o; do
        prints 'AArch64 feature: BTI, PAC' readelf -n $object
        lacks 'Warning|Error' readelf --debug-dump=info,rawline,aranges,Ranges,frames $object
        "$HONE" --target=$triple -static $object -o k
        qemu-aarch64 ./k
        prints "^scale at $PWD/k.c:[12]" $triple-addr2line -fpe k "$($triple-nm k | sed -n 's/ T scale$//p')"
    done
done
