#!/bin/bash
# ccache finds what hone compiled before, and the same input gives the same bytes.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
touch -d '1 hour ago' ./*.[ch]
export CCACHE_DIR=$PWD/cache
options=(-O2 -g -MMD -c main.c)
"$HONE" "${options[@]}"
mv main.o direct.o
ccache "$HONE" "${options[@]}"
cmp main.o direct.o
rm main.o main.d
ccache "$HONE" "${options[@]}"
cmp main.o direct.o
prints 'answer\.h' cat main.d
prints '^direct_cache_hit\s1$' ccache --print-stats
