#!/bin/bash
# Spaces, quotes and non-ASCII letters in paths reach dependency files, assembly and debug information as they are.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

mkdir 'dossier "été"' folder.c
refuses 'folder\.c: Is a directory' "$HONE" -c folder.c
cd 'dossier "été"'
echo 'enum { STATUS = 0 };' > 'my $#ü.h'
printf '#include "my $#ü.h"\nint main(void) { return STATUS; }\n' > 'naïve one.c'

"$HONE" -MD -MP -c 'naïve one.c'
printf 'include naïve\\ one.d\n%%.o: ; @echo stale\n' > Makefile
lacks stale make 'naïve one.o'
touch -d tomorrow 'my $#ü.h'
prints stale make 'naïve one.o'

"$HONE" -g -O2 -fverbose-asm -S 'naïve one.c'
for input in 'naïve one.s' 'naïve one.c'; do
    "$HONE" -g "$input" -o 'the program'
    './the program'
    prints 'dossier "été"/naïve one\.c:2' addr2line -e 'the program' "$(nm 'the program' | awk '$3 == "main" { print $1 }')"
done

# Builds that run at once share no temporary file.
for number in 1 2 3 4 5 6 7 8; do
    "$HONE" -DSTATUS_OF_THIS=$number -xc - -o "program$number" <<< 'int main(void) { return STATUS_OF_THIS; }' &
done
wait
for number in 1 2 3 4 5 6 7 8; do
    equal $number "$("./program$number" || echo $?)"
done
