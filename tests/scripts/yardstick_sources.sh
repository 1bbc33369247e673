#!/bin/bash
# A benchmark's preparation leaves the unpacked source as it was, since the package builds start from it too.
# first compiler only
# shellcheck source=_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

export YARDSTICK_CACHE=$PWD/cache
mkdir -p cache/source/sample/sample-1
touch cache/source/sample/.unpacked
printf '#include "config.h"\nint main(void) { return 0; }\n' > cache/source/sample/sample-1/main.c
cat > programs.toml << 'END'
[sample]
package = "sample"
prepare = "touch config.h"
sources = "main.c"
END

"$ROOT/bench/yardstick" --programs programs.toml --no-run "$HONE -O0" "$HONE -O2"
equal main.c "$(ls -A "$("$ROOT/bench/yardstick" --source sample)")"
