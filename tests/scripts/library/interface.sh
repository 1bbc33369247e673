#!/bin/bash
# hone.h through the static and the shared library, which must print nothing and export nothing else.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

build=$(dirname "$HONE")
here=$ROOT/tests/scripts/library
write_sources
mkdir temporary
read -r -a link < "$build/compile-command"
# link_host NAME LIBRARY: as the library was built, but never statically.
link_host() {
    local words=()
    for word in "${link[@]}"; do
        [[ $word == -static* || $word == -flto* ]] || words+=("$word")
    done
    (cd "$ROOT" && "${words[@]}" -O0 "$here/_$1.c" "$build/$2" -Wl,-rpath,"$build" -o "$OLDPWD/$1")
}

for library in libhone.a libhone.so; do
    link_host interface "$library"
    equal '' "$(TMPDIR=temporary ./interface 2>&1 || echo failed)"
done
"$HONE" two.o -o two
equal 42 "$(./two)"
link_host threads libhone.so
./threads

declared=$(grep -Eo '^[a-zA-Z].*\bhone_[a-z_]+\(' "$ROOT/include/hone.h" | grep -Eo 'hone_[a-z_]+' | sort)
equal "$declared" "$(nm -g --defined-only -j "$build/libhone.a" | grep -Ev '^$|:$' | sort)"
equal "$declared" "$(nm -D --defined-only -j "$build/libhone.so" | sort)"
gcc -std=c89 -pedantic-errors -Wall -Werror -fsyntax-only "$ROOT/include/hone.h"
