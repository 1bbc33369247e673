#!/bin/bash
# Each kind of link, and the options that reach the linker and the assembler.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
"$HONE" -c main.c answer.c
runs() {
    "$HONE" "$@" -o program
    equal 42 "$(./program)"
}

runs main.o answer.o
prints 'Type: +DYN' readelf -h program
prints 'GNU_STACK.* RW ' readelf -lW program
runs -no-pie -fno-pie main.c answer.c
prints 'Type: +EXEC' readelf -h program
runs -static main.o answer.o
lacks 'INTERP|DYNAMIC' readelf -lW program
runs -static-pie main.o answer.o
prints 'Type: +DYN' readelf -h program
lacks INTERP readelf -lW program
runs -fuse-ld=gold main.o answer.o
prints gold-version readelf -SW program
runs -rdynamic main.o answer.o
prints 'T answer' nm -D program
runs -s -Wl,-z,relro,-z,now -Xlinker --defsym -Xlinker marker=1 main.o answer.o
prints BIND_NOW readelf -d program
lacks '\.symtab' readelf -SW program

"$HONE" -r main.o answer.o -o joined.o
runs joined.o

mkdir static shared
ar rc static/libanswer.a answer.o
runs main.o -Lstatic -l answer
refuses 'undefined reference' "$HONE" -Lstatic -lanswer main.o
LIBRARY_PATH=static runs main.o -lanswer
"$HONE" -shared -fPIC answer.c -o shared/libanswer.so
runs main.o -L shared -lanswer -Wl,-rpath,"$PWD/shared"

echo 'void _start(void) { __asm__ volatile("syscall" : : "a"(60), "D"(0)); }' > bare.c
"$HONE" -nostdlib -ffreestanding -static bare.c -o bare
./bare

echo '.long VALUE' > value.s
"$HONE" -c -Wa,--defsym,VALUE=5 value.s
prints '0+5 a VALUE' nm value.o

mkdir tools
printf '#!/bin/sh\necho another linker\n' > tools/ld
chmod +x tools/ld
prints 'another linker' "$HONE" -Btools main.o
equal tools/ld "$("$HONE" -Btools -print-prog-name=ld)"
prints '^ ld .*-lc' "$HONE" -### main.c -o never
[ ! -e never ]

# More arguments than one command can hold.
for ((i = 0; i < 3000; i++)); do echo "-Wl,--defsym=a_symbol_with_quite_a_long_name_$i=$i"; done > many
runs main.o answer.o @many
prints '_2999$' nm program
