#!/bin/bash
# An object may have more sections than ELF's 16-bit fields can number.
# shellcheck source=tests/scripts/_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

{
    seq 66000 | sed 's/.*/int v& = &;/'
    echo 'static int last = 7; int main(void) { return v1 + v66000 + last++ != 66008; }'
} > many.c
"$HONE" -fdata-sections -Wl,--gc-sections many.c -o many
./many
