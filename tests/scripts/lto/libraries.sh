#!/bin/bash
# Shared libraries and relocatable objects export what they would without -flto, and can still be interposed on.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > api.c << 'END'
int replaceable(void), hidden(void), scripted(void), guarded(void);
extern int setting;
static __attribute__((noinline)) int same_name(int x) { return x + setting; }
int api(int x) { return 1000 * replaceable() + 100 * hidden() + 10 * scripted() + guarded() + same_name(x); }
END
cat > parts.c << 'END'
int setting;
_Thread_local int depth = 2;
static __attribute__((noinline)) int same_name(void) { return depth++; }
int replaceable(void) { return 1; }
__attribute__((visibility("hidden"))) int hidden(void) { return same_name(); }
int scripted(void) { return 3; }
__attribute__((visibility("protected"))) int guarded(void) { return 4; }
__attribute__((weak)) int optional(void) { return 5; }
END
cat > versions.c << 'END'
__attribute__((symver("dated@V1"))) int old(void) { return 1; }
__attribute__((symver("dated@@V2"))) int new(void) { return 2; }
END
cat > main.c << 'END'
#include <stdio.h>
int api(int);
extern int setting;
__attribute__((weak)) int replaceable(void) { return 9; }
int main(void) {
    setting = 10000;
    printf("%d\n", api(0));
}
END
echo 'V1 { global: api; replaceable; guarded; optional; setting; dated; local: *; }; V2 { dated; } V1;' > exports

exports_of() {
    nm -DgP --defined-only "$1" | cut -d ' ' -f 1,2 | sort
}
"$HONE" -O2 -fPIC -flto -c api.c parts.c versions.c
for linker in bfd gold mold; do
    for script in -Wl,--version-script=exports -Wl,-z,defs; do
        last=versions
        [ $script = -Wl,-z,defs ] && last=
        "$HONE" -O2 -fPIC -fuse-ld=$linker -shared $script api.c parts.c ${last:+$last.c} -o libplain.so
        "$HONE" -fuse-ld=$linker -flto-partition=max -shared $script api.o parts.o ${last:+$last.o} -o libapi.so
        equal "$linker $(exports_of libplain.so)" "$linker $(exports_of libapi.so)"
        lacks ' hidden$' nm libapi.so
        [ -z "$last" ] || lacks scripted nm libapi.so
        "$HONE" -O2 -flto -fuse-ld=$linker main.c -L. -lapi -Wl,-rpath,"$PWD"
        equal 19234 "$(./a.out)"
    done
done

# The result of -r is machine code, which any compiler links, and which may meet another such result.
for linker in bfd gold mold; do
    "$HONE" -flto -fuse-ld=$linker -flto-partition=max -r api.o parts.o -o whole.o
    "$HONE" -O2 -flto -fuse-ld=$linker -flto-partition=max -r -Dapi=second api.c -o second.o
    gcc main.c whole.o second.o
    equal 11234 "$(./a.out)"
    prints ' W optional' nm whole.o
    prints ' T hidden' nm whole.o
done

# The program's own memcpy serves the calls that the compiler makes, even from an archive.
cat > copy.c << 'END'
typedef struct { char bytes[4096]; } Page;
int copies;
Page from = {{1}}, to;
void finish(int);
void _start(void) {
    Page *volatile target = &to;
    *target = from;
    finish(40 + copies + to.bytes[0]);
}
void finish(int status) { __asm__ volatile("syscall" : : "a"(60), "D"(status)); }
END
cat > memcpy.c << 'END'
extern int copies;
void *memcpy(void *to, const void *from, unsigned long size) {
    copies++;
    for (unsigned long i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}
END
"$HONE" -O2 -flto -ffreestanding -c copy.c memcpy.c
ar rc libcopy.a memcpy.o
for linker in bfd gold mold; do
    "$HONE" -fuse-ld=$linker -nostdlib -static copy.o libcopy.a
    equal 42 "$(./a.out || echo $?)"
done
