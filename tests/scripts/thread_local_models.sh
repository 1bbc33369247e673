#!/bin/bash
# On each target, every model of thread-local storage reaches the same variables, in a library and in each kind of
# executable. So do plain variables, weak names, and direct and indirect functions.
# first compiler only
# shellcheck source=_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > library.c << 'END'
__thread int shared[2] = {1, 2};
static __thread long own = 10;
int global = 5;
static int plain(void) { return global; }
static void *resolve(void) { return plain; }
static int chosen(void) __attribute__((ifunc("resolve")));
int step(int index) { return ++own + shared[index]++ + chosen(); }
END
cat > user.c << 'END'
extern __thread int shared[2];
extern int global, missing __attribute__((weak));
static __thread char mine = 6;
int step(int index);
int (*volatile pointer)(int) = step;
int main(int count, char **arguments) {
    shared[count] += mine++;
    return !(step(1) == 24 && shared[1] == 9 && mine == 7 && global == 5 && !&missing && pointer == step && arguments);
}
END
for target in x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf; do
    for level in -O0 -O2; do
        for model in global-dynamic local-dynamic initial-exec; do
            "$HONE" --target=$target $level -fPIC -ftls-model=$model -c library.c
            "$HONE" --target=$target $level user.c library.o -o whole
            run_on $target ./whole
        done
        "$HONE" --target=$target $level -fPIC -shared -Wl,-z,text library.c -o libstep.so
        for kind in -fPIE "-fPIC -fno-plt" "-fno-pie -no-pie"; do
            # shellcheck disable=SC2086
            "$HONE" --target=$target $level $kind user.c ./libstep.so -o linked
            run_on $target ./linked
        done
        "$HONE" --target=$target $level -fPIC -static user.c library.c -o whole
        run_on $target ./whole
    done
done
