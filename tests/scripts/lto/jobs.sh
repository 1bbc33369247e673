#!/bin/bash
# hone builds itself with -flto. The result does not depend on the number of jobs, and writes the same bytes.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

make -s -C "$ROOT" BUILD="$PWD/second" CC="$HONE" CFLAGS='-O2 -flto=1' WERROR=-Werror "$PWD/second/hone"
mv second/hone first
make -s -C "$ROOT" BUILD="$PWD/second" CC="$HONE" CFLAGS='-O2 -flto=3' "$PWD/second/hone"
cmp first second/hone
prints '\.lto\.[0-9a-f]+$' nm first
"$HONE" -O2 -flto -D_GNU_SOURCE -I"$ROOT/src" -shared -fPIC "$ROOT"/src/ir/*.c -o here.so
second/hone -O2 -flto -D_GNU_SOURCE -I"$ROOT/src" -shared -fPIC "$ROOT"/src/ir/*.c -o there.so
cmp here.so there.so

# Nothing is left behind, whether the link succeeds or one of its parts fails.
mkdir temporary
export TMPDIR=$PWD/temporary
write_sources
"$HONE" -O2 -flto=2 -fno-inline -flto-partition=max main.c answer.c
equal 42 "$(./a.out)"
echo 'int answer(void) { __asm__("no_such_instruction"); return 42; }' > answer.c
refuses no_such_instruction "$HONE" -O2 -flto=2 -fno-inline -flto-partition=max main.c answer.c -o broken
[ ! -e broken ] || fail "a failed link has left its output"
equal '' "$(ls temporary)"
