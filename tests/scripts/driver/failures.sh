#!/bin/bash
# A failed or interrupted command leaves no output and no temporary file, and harms no input.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

mkdir temporary tools work
export TMPDIR=$PWD/temporary
cd work
write_sources
echo 'int broken(void) { return missing; }' > broken.c
echo 'nonsense here' > broken.s
sources=(answer.h answer.c main.c broken.c broken.s)

touch broken.o
refuses '^broken\.c:1:27: error' "$HONE" -c broken.c
refuses 'error' "$HONE" main.c broken.c answer.c
refuses 'as returned 1' "$HONE" -c broken.s
refuses 'ld returned 1' "$HONE" main.c
refuses 'absent\.c' "$HONE" -c absent.c
refuses 'absent\.o' "$HONE" absent.o
refuses 'no input files' "$HONE" -O2
refuses 'multiple files' "$HONE" -c main.c answer.c -o both.o
refuses 'same as the output' "$HONE" main.c answer.c -o ./main.c
cp answer.h ../answer.h
for options in '-c -o' '-S -o' '-E -o' '-c -MD -MF' 'answer.c -o' '-c -Dmain=1 -o' '-c -Dmain=1 -Wfatal-errors -o'; do
    # shellcheck disable=SC2086 # A list of words.
    refuses "'answer.h' is the same as the output" "$HONE" main.c $options ./answer.h
    cmp answer.h ../answer.h
done
refuses 'No space' "$HONE" -c main.c -o /dev/full
refuses 'cannot write' "$HONE" -c main.c -o nowhere/main.o
refuses "cannot run 'ld'" env PATH=/nowhere "$HONE" main.c answer.c
refuses 'same as the output' "$HONE" -c main.c -fopt-info=main.c
refuses 'cannot write a report: No space' "$HONE" -O2 -c main.c -fdump-tree-cfg=/dev/full
refuses 'cannot write a report: No space' "$HONE" -flto main.c answer.c -fdump-rtl-expand=/dev/full -o /dev/null
refuses "tools': Is a directory" "$HONE" -c main.c -o ../tools
refuses 'tools: Is a directory' "$HONE" main.c ../tools
refuses 'tools: Is a directory' "$HONE" @../tools
cp main.c a.out
refuses 'same as the output' "$HONE" -xc a.out answer.c
cmp main.c a.out
"$HONE" -c -MD main.c -o /dev/null
rm a.out main.d
"$HONE" main.c answer.c -o /dev/null
grep -q answer main.c
files_are "${sources[@]}"

# A file size limit stands in for a full disk.
(trap '' XFSZ && ulimit -f 1 && refuses 'too large' "$HONE" -E main.c -o main.i)
(trap '' XFSZ && ulimit -f 1 && refuses 'too large' "$HONE" -g3 main.c answer.c)
(trap '' XFSZ && ulimit -f 4 && refuses 'ld returned 1' "$HONE" main.c answer.c)
ln -s behind.i link.i
(trap '' XFSZ && ulimit -f 1 && refuses 'too large' "$HONE" -E main.c -o link.i)
equal 0 "$(wc -c < behind.i)"
rm link.i behind.i
files_are "${sources[@]}"

# ends_by SIGNAL COMMAND...: the signal ends the command, which leaves nothing behind.
ends_by() {
    local status=0
    env --default-signal "${@:2}" || status=$?
    equal "$1" "$(kill -l $status)"
    files_are "${sources[@]}"
    equal '' "$(ls "$TMPDIR")"
}

# The pipe's reader is gone before hone starts.
exec 3> >(:)
wait $!
ends_by PIPE "$HONE" -E main.c >&3
ends_by PIPE "$HONE" answer.c broken.c 2>&3
refuses 'standard output: Broken pipe' env --ignore-signal=PIPE sh -c '"$@" >&3' - "$HONE" -S main.c -o -

# fake TOOL COMMANDS: the tool starts the output, if no other has, and then runs the commands.
fake() {
    rm -f ../tools/*
    printf '#!/bin/sh\necho partial >> program\n%s\n' "$2" > "../tools/$1"
    chmod +x "../tools/$1"
}
echo 'int main(void) { __asm__(".text"); }' > ../assembled.c
"$HONE" -flto -c ../assembled.c -o ../stored.o
for tool in ld:'answer.c main.c' as:'-c ../assembled.c' as:../stored.o; do
    read -ra words <<< "-B../tools -o program ${tool#*:}"
    for signal in INT TERM HUP; do
        fake "${tool%:*}" "kill -$signal \$PPID; exec sleep 100"
        ends_by $signal "$HONE" "${words[@]}"
    done
    fake "${tool%:*}" 'kill -KILL $$'
    refuses 'ended by a signal: Killed' "$HONE" "${words[@]}"
    files_are "${sources[@]}"
done

# A crash says where hone was. It gets the signal while it waits for a header in the middle of a function.
mkfifo ../slow.h
printf 'int patient(void) {\n    return 1 + 2 +\n#include "slow.h"\n; }\n' > ../patient.c
"$HONE" answer.c ../patient.c 2> ../errors &
exec 4> ../slow.h
kill -ABRT $!
status=0
wait $! || status=$?
equal 4 $status
prints "internal compiler error: crash in phase 'preprocess and parse', in function 'patient', compiling '../patient.c'" cat ../errors
prints 'Please report it' cat ../errors
equal '' "$(ls "$TMPDIR")"
