#!/bin/bash
# Thread-local variables of every model under hone --run: in sources, in objects and in a shared library.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

echo '_Thread_local int in_library = 30;' > library.c
"$HONE" -shared -fPIC library.c -o libshared.so
cat > object.c << 'END'
extern _Thread_local int in_source, in_library;
static _Thread_local int own = 2;
static _Thread_local _Alignas(4096) char large[100000];
int sum(void) { return own++ + large[99999]++ + in_source++ + in_library++ + (int)((unsigned long)large % 4096); }
END
cat > main.c << 'END'
#include <pthread.h>
_Thread_local int in_source = 10;
_Thread_local const char *text = "text";
int sum(void);
static void *check(void *failure) {
    return sum() == 42 && sum() == 46 && *text++ == 't' ? 0 : failure;
}
int main(void) {
    void *result = check(main);
    for (int i = 0; i < 3 && !result; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, check, main);
        pthread_join(thread, &result);
    }
    return result != 0;
}
END
for options in -fPIE -fPIC '-fPIC -ftls-model=initial-exec' '-fPIC -mtls-dialect=gnu2'; do
    # shellcheck disable=SC2086
    gcc -O2 $options -c object.c
    rm -f object.a
    ar rc object.a object.o
    "$HONE" --run main.c object.o libshared.so
    "$HONE" --run -fPIC main.c object.a libshared.so
done
echo 'extern int in_source; int sum(void) { return in_source; }' > plain.c
refuses "'in_source' is thread-local in one place" "$HONE" --run main.c plain.c
