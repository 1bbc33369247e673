#!/bin/sh
# A function gets every version that its declarations name, each once.
set -eu

cat >versions.c <<'END'
__attribute__((symver("f@V1"), symver("f@V2"))) void f_any(void);
__attribute__((symver("f@V2"))) void f_any(void) __attribute__((symver("f@@V3")));
void f_any(void) {}
END
"$HONE" -S versions.c
[ "$(grep -c '\.symver' versions.s)" = 3 ]
"$HONE" -c versions.c
for version in f@V1 f@V2 f@@V3; do
    readelf -sW versions.o | grep -q " $version\$"
done
