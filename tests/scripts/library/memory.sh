#!/bin/bash
# libhone when memory runs out, and over many rounds. ROUNDS may ask for more of those.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
mkdir temporary
"$HONE" -I "$ROOT/include" "$ROOT/tests/scripts/library/_memory.c" "$(dirname "$HONE")/libhone.a" -o memory
equal '' "$(TMPDIR=temporary ./memory "${ROUNDS:-1000}" 2>&1 || echo failed)"
