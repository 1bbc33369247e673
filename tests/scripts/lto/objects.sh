#!/bin/bash
# Objects with IR behave as ordinary ones for ar, ranlib, nm and hone's link, and fail loudly anywhere else.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

echo 'unsigned quot(unsigned a, unsigned b) { return a / b; }' > quot.c
echo 'unsigned quot(unsigned, unsigned); int main(void) { return quot(5, 3); }' > main.c
options=(-std=c99 -Ofast -pedantic -flto)

status_of() {
    "$@" && echo 0 || echo $?
}

is_folded() {
    equal 1 "$(status_of "./$1")"
    lacks quot nm "$1"
    lacks 'call|jmp|div' objdump --disassemble=main "$1"
}

"$HONE" "${options[@]}" main.c quot.c -o together
is_folded together
"$HONE" "${options[@]}" -c main.c quot.c
"$HONE" "${options[@]}" main.o quot.o -o apart
is_folded apart
ar rcS libquot.a quot.o
ranlib libquot.a
ar rcT thin.a quot.o
for linker in bfd gold mold; do
    "$HONE" -fuse-ld=$linker main.o -L. -lquot -o archived
    is_folded archived
    "$HONE" -fuse-ld=$linker -static main.o thin.a -o static
    is_folded static
done

# Only what was compiled with -flto is optimized together.
"$HONE" -Ofast -c quot.c -o plain.o
gcc -O2 -c quot.c -o gcc.o
gcc -O2 -flto -ffat-lto-objects -c quot.c -o gcc-fat.o
for other in plain.o gcc.o gcc-fat.o; do
    for linker in bfd gold mold; do
        "$HONE" "${options[@]}" -fuse-ld=$linker main.o $other -o mixed
        prints '(call|jmp).*<quot' objdump --disassemble=main mixed
        equal 1 "$(status_of ./mixed)"
    done
done

cat > kinds.c << 'END'
extern int elsewhere, maybe __attribute__((weak));
int data = 1, blank, common __attribute__((common));
const int constant = 2;
_Thread_local int own;
static int private;
__attribute__((weak)) int fallback(void) { return elsewhere + maybe + private++; }
int function(void) { return own; }
END
"$HONE" -O2 -c kinds.c -o plain.o
"$HONE" -O2 -flto -c kinds.c
symbols() {
    nm -gP "$1" | cut -d ' ' -f 1,2 | grep -v '^_'
}
equal "$(symbols plain.o)" "$(symbols kinds.o)"

# The assembly text makes the same object, in effect.
"$HONE" "${options[@]}" -S main.c quot.c
"$HONE" -fuse-ld=mold main.s quot.s -o assembled
is_folded assembled

# No other link can take the stand-ins for code.
refuses must_be_linked_by_hone gcc main.o quot.o
refuses must_be_linked_by_hone gcc -shared -Wl,--gc-sections quot.o
refuses must_be_linked_by_hone gcc main.c -L. -lquot -fuse-ld=gold -Wl,--gc-sections
refuses must_be_linked_by_hone "$HONE" -fuse-ld=lld main.o quot.o
refuses must_be_linked_by_hone "$HONE" -fno-use-linker-plugin main.o quot.o
refuses 'lld cannot load' "$HONE" -flto -fuse-ld=lld main.o quot.o
refuses 'expected a number above zero' "$HONE" -flto=thin main.o

# change OBJECT SECTION OFFSET RESULT: replaces one byte of the stored unit.
change() {
    objcopy --dump-section "$2=unit" "$1" scratch.o
    printf 9 | dd of=unit bs=1 seek="$3" conv=notrunc status=none
    objcopy --update-section "$2=unit" "$1" "$4"
}
change quot.o .hone_lto.ir 8 newer.o
refuses "'newer.o' holds IR of another version of hone \(9.*; recompile it" "$HONE" main.o newer.o -o broken
change quot.o .hone_lto.ir 110 damaged.o
ar rc libdamaged.a damaged.o
refuses "'damaged.o' is damaged.*; recompile it" "$HONE" main.o damaged.o -o broken
refuses "libdamaged.a\(quot.c\)' is damaged.*; recompile it" "$HONE" main.o -L. -ldamaged -o broken
objcopy --redefine-sym quot=divide quot.o renamed.o
refuses 'a tool has changed its symbols' "$HONE" main.o renamed.o -o broken
ld -r main.o quot.o -o joined.o
refuses 'recompile it' "$HONE" joined.o -o broken
"$HONE" --target=aarch64-linux-gnu -flto -c quot.c -o foreign.o
refuses 'holds IR for aarch64-linux-gnu' "$HONE" main.o foreign.o -o broken
[ ! -e broken ] || fail "a failed link has left its output"

# A fat object is optimized where that can be done, and is machine code everywhere else.
"$HONE" "${options[@]}" -ffat-lto-objects -c quot.c -o fat.o
"$HONE" -flto main.o fat.o -o fat
is_folded fat
change fat.o .hone_lto.fat 8 fat-newer.o
ld -r fat.o kinds.o -o joined.o
for link in "gcc main.c fat.o" "gcc -flto -fuse-ld=mold main.c fat.o" "$HONE -fuse-ld=lld main.c fat.o" \
    "$HONE -flto main.o fat-newer.o" "$HONE -fno-lto main.o fat.o"; do
    $link -o fat
    equal 1 "$(status_of ./fat)"
    prints ' quot$' nm fat
    lacks hone_lto readelf -S fat
done
