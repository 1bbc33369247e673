#!/bin/bash
# hone built by hone builds the same bytes again.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

make -s -C "$ROOT" BUILD="$PWD/second" CC="$HONE" CFLAGS='-O2 -fverify' WERROR=-Werror
make -s -C "$ROOT" BUILD="$PWD/third" CC="$PWD/second/hone" CFLAGS=-O2
cmp second/hone third/hone
