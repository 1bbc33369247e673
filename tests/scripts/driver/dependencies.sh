#!/bin/bash
# The make rules of -M and its kin.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
equal 'main.o: main.c answer.h' "$("$HONE" -MM main.c)"
prints '/stdio\.h' "$HONE" -M main.c
equal $'main.o: main.c answer.h\nanswer.h:' "$("$HONE" -MM -MP main.c)"
# shellcheck disable=SC2016
equal '$(a) $$(b): main.c answer.h' "$("$HONE" -MM -MT '$(a)' -MQ '$(b)' main.c)"

mkdir out
"$HONE" -MMD -c main.c -o out/first.o
equal 'out/first.o: main.c answer.h' "$(cat out/first.d)"
"$HONE" -MMD -c answer.c
equal 'answer.o: answer.c answer.h' "$(cat answer.d)"
"$HONE" -MMD -MF rule -c answer.c
cmp rule answer.d
"$HONE" -Wp,-MMD,wrapped -c answer.c
cmp wrapped answer.d

echo '#include "generated.h"' > early.c
equal 'early.o: early.c generated.h' "$("$HONE" -MM -MG early.c)"
refuses 'generated\.h' "$HONE" -MM early.c

# make reads back the names that need quoting.
header='a b#$.h'
touch -d '2 hours ago' "$header"
echo "#include \"$header\"" > odd.c
touch -d '2 hours ago' odd.c
"$HONE" -MMD -c odd.c
touch -d '1 hour ago' odd.o
make -q -f odd.d odd.o
touch "$header"
prints 'odd\.c' make -n -f odd.d odd.o
