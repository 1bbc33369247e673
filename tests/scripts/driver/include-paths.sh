#!/bin/bash
# The order in which folders are searched for headers.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

for folder in quote user variable system after root/usr/include; do
    mkdir -p $folder
    printf '%s\n#if __has_include_next(<chain.h>)\n#include_next <chain.h>\n#endif\n' "${folder%%/*}" > $folder/chain.h
done
found() {
    local name=$1
    shift
    echo "#include $name" | "$HONE" -E -P "$@" - | xargs
}

all=(-idirafter after -isystem system -Iuser -iquote quote)
equal 'quote user system after' "$(found '"chain.h"' "${all[@]}")"
equal 'user system after' "$(found '<chain.h>' "${all[@]}")"
equal 'user variable system after' "$(CPATH=variable found '<chain.h>' "${all[@]}")"
equal 'user system' "$(found '<chain.h>' -Isystem -Iuser -I./user -isystem system)"
equal 'system root after' "$(found '<chain.h>' --sysroot=root -idirafter after -isystem system)"
echo '#include <stddef.h>' > standard.c
refuses 'stddef\.h' "$HONE" -nostdinc -E standard.c
"$HONE" -nostdinc -isystem "$("$HONE" -print-file-name=include)" -E standard.c -o /dev/null
prints '^ /usr/include$' "$HONE" -v -E standard.c -o /dev/null
