#!/bin/bash
# What hone says about itself.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

prints '^hone [0-9]' "$HONE" --version
prints '^hone version' "$HONE" -v
prints '^  -o FILE ' "$HONE" --help
equal x86_64-linux-gnu "$("$HONE" -dumpmachine)"
equal "$(echo __GNUC__.__GNUC_MINOR__.__GNUC_PATCHLEVEL__ | "$HONE" -E -P - | tr -d ' \n')" "$("$HONE" -dumpfullversion)"
[ -f "$("$HONE" -print-libgcc-file-name)" ]
[ -f "$("$HONE" -print-file-name=crti.o)" ]
equal nothing.a "$("$HONE" -print-file-name=nothing.a)"
prints '^libraries: =.*/usr/lib/' "$HONE" -print-search-dirs
prints 'GNU ld' "$HONE" -Wl,--version
prints 'Wunused-variable\s+\[enabled' "$HONE" -Wall -Q --help=warnings
prints 'Wunused-variable\s+\[disabled' "$HONE" -Q --help=warnings

pass=inline-calls
prints "^  -f$pass\\s+\\[disabled" "$HONE" -O2 "-fno-$pass" -Q --help=optimizers
prints "^  -f$pass\\s+\\[enabled" "$HONE" -O2 "-fno-$pass" "-f$pass" -Q --help=optimizers

write_sources
prints '^ total .* ms' "$HONE" -ftime-report -c answer.c
prints answer "$HONE" -O2 -fdump-ir=all -c answer.c
"$HONE" -O2 -fdump-tree-cfg -fdump-rtl-expand=machine -c answer.c
grep -q answer answer.c.cfg
grep -q answer machine

completions() {
    COMP_LINE="$HONE $1" COMP_WORDS=("$HONE" "$1") COMP_CWORD=1
    COMP_POINT=${#COMP_LINE}
    _hone
    echo "${COMPREPLY[*]}"
}
set +eu
# shellcheck source=/dev/null
. /usr/share/bash-completion/bash_completion
# shellcheck source=/dev/null
. "$ROOT/packaging/completion.bash"
equal -fno-strict-aliasing "$(completions -fno-strict-al)"
equal hidden "$(completions -fvisibility=h)"

equal i686-linux-gnu "$("$HONE" --target=i386-pc-linux-gnu -dumpmachine)"
equal arm-linux-gnueabihf "$("$HONE" --target=armv7l-linux-gnueabihf -dumpmachine)"
refuses 'aarch64-linux-gnu' "$HONE" --target=armv6-linux-gnueabihf -dumpmachine
