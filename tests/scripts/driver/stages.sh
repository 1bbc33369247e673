#!/bin/bash
# Each stage, each kind of input, and the names of the files that result.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
"$HONE" main.c answer.c
equal 42 "$(./a.out)"
mkdir nested
(cd nested && "$HONE" -c ../main.c ../answer.c && "$HONE" -S ../answer.c && files_are main.o answer.o answer.s)
(cd nested && "$HONE" -fsyntax-only ../main.c && files_are main.o answer.o answer.s)
prints 'return 42' "$HONE" -c -E answer.c
prints '^answer:' "$HONE" -S answer.c -o -

"$HONE" -E main.c -o main.i
"$HONE" main.i nested/answer.s -o mixed
equal 42 "$(./mixed)"

cat > value.S <<'SOURCE'
#ifdef __ASSEMBLER__
    .globl answer
answer: mov $(VALUE), %eax # a comment that isn't C
    ret
#endif
SOURCE
"$HONE" -DVALUE=7 main.c value.S -o assembled
equal 7 "$(./assembled)"
prints 'GNU_STACK.* RW ' readelf -lW assembled

cp answer.c answer.txt
"$HONE" -x c answer.txt -x none nested/main.o -o forced
equal 42 "$(./forced)"
"$HONE" -xc - main.c -o piped < answer.c
equal 42 "$(./piped)"
"$HONE" -x assembler -c - -o piped.o < nested/answer.s
prints 'T answer' nm piped.o
"$HONE" -c nested/answer.s -o - | cmp - piped.o
equal '"<stdin>"' "$(echo __FILE__ | "$HONE" -E -P - | tr -d ' \n')"
refuses '-E or -x' "$HONE" -c -

mkdir kept
(cd kept && "$HONE" -save-temps -c ../answer.c && files_are answer.i answer.s answer.o)
(cd kept && rm ./* && "$HONE" -save-temps ../answer.c ../main.c -o main && files_are main{,-answer}.{i,s,o} main)

printf '%s\n' '-DGREETING="\"two words\""' '@inner' > arguments
echo "-E -P 'a b.c'" > inner
echo GREETING > 'a b.c'
prints '^ *"two words"$' "$HONE" @arguments
echo @loop > loop
refuses 'response files' "$HONE" @loop

ln -s "$HONE" nested/cc
echo '#include <stddef.h>' | nested/cc -fsyntax-only -xc -
