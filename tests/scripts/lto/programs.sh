#!/bin/bash
# The program tests do the same when they are stored and read back; and some, on each Linux target, when they are cut into
# as many parts as can be.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cd "$ROOT/tests/programs"
for triple in $("$HONE" -print-targets | grep linux); do
    ../run --cc "$HONE" --jobs 1 --target "$triple" --levels='-O2 -flto -g -flto-partition=max' \
        object/data.c mixed/{gnu-computed-goto,opt-tail-calls-argument-shuffle}.c
done
../run --cc "$HONE" --jobs 1 --levels='-O2 -flto -g' .
