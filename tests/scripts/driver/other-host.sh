#!/bin/bash
# hone built for AArch64 takes that for its default target, and writes the same objects for every target.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

make -s -C "$ROOT" BUILD="$PWD/other" CC="$HONE --target=aarch64-linux-gnu" CFLAGS='-O2 -fverify' WERROR=-Werror
other=(qemu-aarch64 -L /usr/aarch64-linux-gnu other/hone)
equal aarch64-linux-gnu "$("${other[@]}" -dumpmachine)"

cat > folded.c << 'END'
long double third = 1.0L / 3, tiny = 0x1p-16400L * 3;
double fused = 0.1 * 10 - 1, invalid = 0.0 / 0.0;
int plain = (char)200;
long saturated(void) { return (long)1e30 + (unsigned)-1.5f; }
#ifdef __SIZEOF_INT128__
__int128 wide(void) { return ((__int128)1 << 100) / 7; }
#endif
END
for triple in $("$HONE" -print-targets | grep linux); do
    for source in folded.c "$ROOT"/src/support/softfloat.c "$ROOT"/src/opt/inline.c "$ROOT"/src/codegen/regalloc/assign.c; do
        # The emulated host would look for its headers among this one's.
        "$HONE" --target="$triple" -D_GNU_SOURCE -I"$ROOT/src" -E "$source" -o unit.i
        for level in -O0 -O2; do
            options=(--target="$triple" "$level" -w -c unit.i)
            "$HONE" "${options[@]}" -o here.o
            "${other[@]}" "${options[@]}" -o there.o
            cmp here.o there.o
        done
    done
done

# It also runs C, and so does its library. Here the kernel may not know how to start hone-run, so a script does.
mkdir emulated temporary
printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu other/hone-run "$@"\n' > emulated/hone-run
chmod +x emulated/hone-run
"$HONE" --target=aarch64-linux-gnu -I "$ROOT/include" "$ROOT/tests/scripts/library/_interface.c" other/libhone.a -o interface
write_sources
export C_INCLUDE_PATH=/usr/aarch64-linux-gnu/include
equal 42 "$("${other[@]}" -B emulated --run main.c answer.c)"
PATH=/usr/aarch64-linux-gnu/bin:$PATH TMPDIR=temporary qemu-aarch64 -L /usr/aarch64-linux-gnu interface
