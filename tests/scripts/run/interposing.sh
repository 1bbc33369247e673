#!/bin/bash
# Under hone --run, as in a linked program, the libraries use the program's own definitions.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

mkdir temporary lib
export TMPDIR=$PWD/temporary
cat > allocator.c << 'END'
#include <string.h>
_Alignas(16) char pool[1 << 20];
static size_t used;
void *malloc(size_t size) { used += (size + 15) & -16; return pool + used - ((size + 15) & -16); }
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *block, size_t size) { return block ? memmove(malloc(size), block, size) : malloc(size); }
void free(void *block) { if (block && (size_t)((char *)block - pool) > used) __builtin_trap(); }
END
cat > main.c << 'END'
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
extern char pool[];
int main(int argc, char **argv) {
    char *copy = strdup(argv[0]);
    printf("%s %s %d %d %g\n", copy, argv[1], (size_t)(copy - pool) < 1 << 20, dup(0), cbrt(4.0 * argc));
    free(copy);
    return 5;
}
END
"$HONE" -c -fno-builtin allocator.c
ar rc lib/liballocator.a allocator.o
"$HONE" main.c allocator.o -lm -o linked
expected=$(exec -a main.c ./linked x) || equal 5 $?
prints '^main.c x 1 [0-9]+ 2$' echo "$expected"
equal "$expected"$'\n5' "$("$HONE" --run -fno-builtin main.c allocator.c x; echo $?)"
equal "$expected"$'\n5' "$("$HONE" --run -static -Llib -lallocator main.c x; echo $?)"

echo 'int getopt(int, char **, const char *), opterr = 0; int main(int c, char **v) { return getopt(c, v, "") != 63; }' > quiet.c
lacks . "$HONE" --run quiet.c -z

# A library that binds at once, and finds a variable and a function in the program.
echo 'extern int base; int step(void); int sum(void) { return base + step(); }' > library.c
"$HONE" -shared -fPIC -Wl,-z,now,-soname,libsum.so library.c -o lib/libsum.so
echo 'int sum(void), base = 40; int step(void) { return 2; } int main(void) { return sum() - 42; }' > user.c
"$HONE" --run -Llib -lsum user.c
refuses "has to be linked, because a library uses its 'opterr'" env PATH=/nowhere "$HONE" --run quiet.c
equal '' "$(ls temporary)"

# These take no linker: the C library never looks for the first name, and cannot see the second.
echo 'int link = 3; __attribute__((visibility("hidden"))) int opterr; int main(void) { return link - 3; }' > plain.c
PATH=/nowhere "$HONE" --run plain.c
