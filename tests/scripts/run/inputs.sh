#!/bin/bash
# Objects, archives and shared libraries under hone --run.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
for options in '' -fno-pie -fPIC '-fPIC -fno-plt -ffunction-sections' '-fPIC -mcmodel=large' '-flto -ffat-lto-objects'; do
    # shellcheck disable=SC2086
    gcc -O2 $options -c main.c answer.c
    equal 42 "$("$HONE" --run main.o answer.o)"
done
for compiler in gcc "$HONE"; do
    $compiler -flto -c answer.c -o slim.o
    refuses 'slim.o: holds no machine code' "$HONE" --run main.c slim.o
done
"$HONE" -S answer.c
equal 42 "$("$HONE" --run main.c answer.s)"

# Only the members that are needed are taken, wherever the reference is.
echo 'int half(void); int answer(void) { return 2 * half(); }' > a_member_with_a_long_name.c
echo 'int half(void) { return 21; }' > half.c
echo 'int puts(const char *); __attribute__((constructor)) void unused(void) { puts("taken"); }' > unused.c
"$HONE" -c a_member_with_a_long_name.c half.c unused.c answer.c
mkdir lib
ar rc lib/libanswer.a half.o unused.o a_member_with_a_long_name.o
ar rcT lib/thin.a half.o unused.o a_member_with_a_long_name.o
equal 42 "$("$HONE" --run main.c lib/libanswer.a)"
equal 42 "$("$HONE" --run lib/thin.a main.c)"
equal 42 "$("$HONE" --run -L lib -lanswer -Wl,--as-needed,-rpath,lib main.c)"
equal $'taken\n42' "$("$HONE" --run -Llib -Wl,--whole-archive -l:libanswer.a -Wl,--no-whole-archive main.c)"
echo 'void unused(void) __attribute__((weak)); int main(void) { return unused != 0; }' > weak.c
"$HONE" --run weak.c lib/libanswer.a
ar rcS bare.a answer.o
refuses 'no index' "$HONE" --run main.c bare.a

# A shared library comes before an archive of its name and before libc, and may call back.
echo 'int half(void); int seen = 5; int answer(void) { return half(); } int rand(void) { return -1; }' > shared.c
"$HONE" -shared -fPIC shared.c -o lib/libanswer.so
equal 21 "$("$HONE" --run -Llib -lanswer main.c half.c)"
equal 42 "$("$HONE" --run -Llib -Wl,-Bstatic -lanswer main.c)"
echo 'int rand(void); extern int seen; int main(void) { return rand() + seen - 4; }' > before.c
"$HONE" --run before.c lib/libanswer.so
echo "/* A script. */ GROUP ( $PWD/half.o -lanswer AS_NEEDED ( libm.so.6 ) )" > lib/libscript.so
equal 21 "$("$HONE" --run -Llib -lscript -lm -lc -lpthread -ldl main.c)"
cat > self.c << 'END'
#include <dlfcn.h>
int main(void) { return dlsym(0, "main") != (void *)main; }
END
"$HONE" --run -rdynamic self.c

# Common and weak definitions, and sections that the program walks.
cat > one.c << 'END'
int shared[2];
__attribute__((weak)) int chosen(void) { return 1; }
__attribute__((section("list"), used)) static const int first = 10;
extern const int __start_list[], __stop_list[];
int fill(void);
int main(void) {
    fill();
    return !(shared[1] == 1 && chosen() == 2 && __stop_list - __start_list == 2 && __start_list[1] == 20);
}
END
cat > two.c << 'END'
int shared[5000];
int chosen(void) { return 2; }
__attribute__((section("list"), used)) static const int second = 20;
int fill(void) { for (int i = 0; i < 5000; i++) shared[i] = i; return 0; }
END
"$HONE" --run -fcommon one.c two.c

echo 'int main(void) { volatile float tiny = 1e-38f; return tiny / 4 != 0; }' > flush.c
"$HONE" --run -ffast-math flush.c

refuses 'cannot find -lmissing' "$HONE" --run -lmissing main.c
refuses "'--wrap=answer' is not supported" "$HONE" --run -Wl,--wrap=answer main.c answer.c
echo 'INPUT(loop.a)' > loop.a
refuses 'does it name itself' "$HONE" --run main.c loop.a
cp answer.c text.o
refuses 'file format not recognized' "$HONE" --run main.c text.o
"$HONE" --target=aarch64-linux-gnu -c answer.c -o foreign.o
refuses 'foreign.o: not an object file for x86_64' "$HONE" --run main.c foreign.o
echo '.section .both,"awx"; ret' > both.s
refuses 'both writable and executable' "$HONE" --run main.c answer.c both.s
for size in 10 64 200 $(($(wc -c < answer.o) - 1)); do
    head -c "$size" answer.o > cut.o
    refuses 'cut.o: the file is damaged' "$HONE" --run main.c cut.o
done
head -c 300 lib/libanswer.a > cut.a
refuses 'cut.a: the file is damaged' "$HONE" --run main.c cut.a
