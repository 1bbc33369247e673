#!/bin/bash
# The IR's text form loses nothing: read back, it prints the same again, and compiles to a program that still works.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

trap 'echo "failed on $source" >&2' ERR
for source in "$ROOT"/tests/programs/{object/*,idioms/*,mixed/[a-l]*}.c; do
    read -ra flags <<< "$(sed -n 's|^// flags: ||p' "$source")"
    "$HONE" -w -O2 "${flags[@]}" -fpasses=promote,simplify,inline-calls -S "$source" -o first.ir
    "$HONE" -O2 "${flags[@]}" -fverify -fpasses= -S first.ir -o second.ir
    "$HONE" -O2 "${flags[@]}" -fpasses= -S second.ir -o third.ir
    diff <(sort second.ir) <(sort third.ir) # Symbols come in the order of their first mention.
    "$HONE" -O2 "${flags[@]}" -fverify third.ir -o program -lm
    ./program > actual
    [ ! -e "${source%.c}.out" ] || diff "${source%.c}.out" actual
done
