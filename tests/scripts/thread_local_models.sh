#!/bin/sh
# Every model of thread-local storage reaches the same variables, in a library and in each kind of executable.
set -eu
cat >library.c <<'END'
__thread int shared[4] = {1, 2, 3, 4};
static __thread long own = 10;
int step(int index) { return ++own + shared[index]++; }
END
cat >main.c <<'END'
extern __thread int shared[4];
static __thread char mine[3] = {5, 6, 7};
int step(int index);
int main(int count, char **arguments) {
    shared[count] += mine[count]++;
    return !(step(1) == 19 && shared[1] == 9 && mine[1] == 7 && arguments);
}
END
for level in -O0 -O2; do
    for model in global-dynamic local-dynamic initial-exec; do
        "$HONE" $level -fPIC -ftls-model=$model -c library.c
        "$HONE" $level main.c library.o -o whole
        ./whole
    done
    "$HONE" $level -fPIC -shared library.c -o libstep.so
    for kind in -fPIE "-fPIC -fno-plt" "-fno-pie -no-pie"; do
        # shellcheck disable=SC2086
        "$HONE" $level $kind main.c ./libstep.so -o linked
        ./linked
    done
done
