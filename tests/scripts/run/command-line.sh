#!/bin/bash
# What hone --run takes as its own, and what the program sees of its process.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
cat > echo.c << 'END'
#include <stdio.h>
int main(int argc, char **argv) {
    for (int i = 0; i < argc; i++)
        printf("[%s]", argv[i]);
    puts(argv[argc] ? " no end" : "");
}
END
equal 42 "$("$HONE" --run main.c answer.c)"
equal '[echo.c]' "$("$HONE" --run echo.c)"
equal '[echo.c][-O9][a b][][main.c][--][@answer.h]' "$("$HONE" --run echo.c -O9 'a b' '' main.c -- @answer.h)"
equal '[echo.c][answer.c][--]' "$("$HONE" --run echo.c answer.c -- answer.c --)"
equal '[echo.c][--target=x]' "$("$HONE" -I . --run -D X echo.c --target=x)"
echo echo.c > words
equal '[echo.c][x]' "$("$HONE" --run @words x)"
equal '[-][x]' "$("$HONE" --run - x < echo.c)"
prints '\]\[x\]$' "$HONE" --run <(cat echo.c) x

echo 'int main(void) { return __OPTIMIZE__ - 1; }' > level.c
"$HONE" --run level.c
refuses __OPTIMIZE__ "$HONE" -O0 --run level.c

# A script ends the files, and keeps its line numbers.
mkdir bin
ln -s "$HONE" bin/hone
{ echo '#!/usr/bin/env -S hone --run -std=c89 -DUNUSED answer.c'; sed 's/for (int i/int i; for (i/' echo.c; } > script
chmod +x script
equal '[./script][main.c][-v]' "$(PATH=$PWD/bin:$PATH ./script main.c -v)"
printf '#!/bin/sh\n' > shell-script
equal '[echo.c][shell-script]' "$("$HONE" --run echo.c shell-script)"
printf '#!hone\nint main(void) { return missing; }\n' > wrong.c
refuses '^wrong.c:2:25: error' "$HONE" --run wrong.c

# The process is as a linked program's would be, with or without thread-local variables.
cat > process.c << 'END'
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
STORAGE int status = 7;
int main(int argc, char **argv, char **environment) {
    printf("%d %d %d %c\n", environment == environ, gettid() == getpid(), program_invocation_name == argv[0], getchar());
    for (char **entry = environ; *entry; entry++)
        puts(*entry);
    DIR *folder = opendir("/proc/self/fd");
    for (struct dirent *entry; (entry = readdir(folder));)
        puts(entry->d_name);
    char line[4096];
    for (FILE *file = fopen("/proc/self/status", "r"); fgets(line, sizeof line, file);)
        if (strncmp(line, "SigBlk", 6) == 0 || strncmp(line, "Threads", 7) == 0)
            fputs(line, stdout);
    for (FILE *file = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, file);)
        if (strstr(line, " rwx"))
            fputs(line, stdout);
    return status;
}
END
for storage in '' _Thread_local; do
    "$HONE" -DSTORAGE=$storage process.c -o process
    for variable in OTHER=1 LD_PRELOAD=; do
        equal "$(env -i $variable ./process <<< z; echo $?)" \
            "$(env -i $variable "$HONE" --run -DSTORAGE=$storage process.c <<< z; echo $?)"
    done
done
echo 'void abort(void); int main(void) { abort(); }' > abort.c
equal 134 "$(ulimit -c 0; "$HONE" --run abort.c; echo $?)"

# An ignored SIGCHLD is inherited, although hone has had to wait for `as`.
printf '#include <signal.h>\n__asm__(".text"); int main(void) { return signal(SIGCHLD, SIG_DFL) == SIG_IGN; }' > children.c
equal 0 "$(env --default-signal=CHLD "$HONE" --run children.c; echo $?)"
equal 1 "$(env --ignore-signal=CHLD "$HONE" --run children.c; echo $?)"

mkdir rules
(cd rules && "$HONE" --run -MD ../level.c && files_are level.d)

# No tool and no file is needed, but for inline assembly, which leaves none behind.
mkdir temporary
equal 42 "$(PATH=/nowhere TMPDIR=temporary "$HONE" --run -flto main.c answer.c)"
printf '__asm__(".data; .globl number; number: .long 3; .text"); extern int number; int main(void) { return number - 3; }' > asm.c
TMPDIR=temporary "$HONE" --run asm.c
equal '' "$(ls temporary)"

refuses 'no input files' "$HONE" --run
refuses 'missing.c: No such file' "$HONE" --run missing.c
refuses "main.c: undefined reference to 'answer'" "$HONE" --run main.c
refuses "'-lanswer' is the program's argument" "$HONE" --run main.c -lanswer
refuses "undefined reference to 'main'" "$HONE" --run answer.c
refuses "multiple definition of 'main'" "$HONE" --run main.c echo.c answer.c
refuses 'cannot be used with --run' "$HONE" --run -c echo.c
refuses 'cannot be used with --run' "$HONE" --run -o echo echo.c
refuses 'cannot run on this machine' "$HONE" --run --target=aarch64-linux-gnu echo.c
refuses "only for 'hone --run'" "$(dirname "$HONE")/hone-run"
