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
refuses 'No space' "$HONE" -c main.c -o /dev/full
refuses 'cannot write' "$HONE" -c main.c -o nowhere/main.o
refuses "cannot run 'ld'" env PATH=/nowhere "$HONE" main.c answer.c
"$HONE" main.c answer.c -o /dev/null
grep -q answer main.c
files_are "${sources[@]}"

# A file size limit stands in for a full disk.
(trap '' XFSZ && ulimit -f 1 && refuses 'too large' "$HONE" -E main.c -o main.i)
files_are "${sources[@]}"

# This linker starts its output, has hone interrupted, and would then take its time.
cat > ../tools/ld <<'SCRIPT'
#!/bin/sh
echo partial > program
sleep 0.2
kill -TERM $PPID
exec sleep 100
SCRIPT
chmod +x ../tools/ld
status=0
"$HONE" -B../tools main.c answer.c -o program || status=$?
equal 143 $status
files_are "${sources[@]}"
equal '' "$(ls "$TMPDIR")"
