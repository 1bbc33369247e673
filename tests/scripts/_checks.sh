# Assertions for script tests, and a few sources to try them on.
# shellcheck shell=bash
set -euo pipefail

fail() {
    echo "$*" >&2
    exit 1
}

# prints PATTERN COMMAND...: the command succeeds, and its output or errors match the extended regular expression.
prints() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || fail "failed: $*"$'\n'"$output"
    grep -Eq -- "$pattern" <<< "$output" || fail "no '$pattern' from: $*"$'\n'"$output"
}

# lacks PATTERN COMMAND...: the command succeeds, and nothing that it prints matches.
lacks() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || fail "failed: $*"$'\n'"$output"
    ! grep -Eq -- "$pattern" <<< "$output" || fail "'$pattern' from: $*"$'\n'"$output"
}

# refuses PATTERN COMMAND...: the command exits 1 with a message that matches.
refuses() {
    local pattern=$1 output status=0
    shift
    output=$("$@" 2>&1) || status=$?
    [ "$status" = 1 ] || fail "exit $status from: $*"$'\n'"$output"
    grep -Eq -- "$pattern" <<< "$output" || fail "no '$pattern' from: $*"$'\n'"$output"
}

equal() {
    [ "$1" = "$2" ] || fail "expected:"$'\n'"$1"$'\n'"actual:"$'\n'"$2"
}

# files_are NAME...: the folder holds these and nothing else.
files_are() {
    equal "$(printf '%s\n' "$@" | sort)" "$(find . -mindepth 1 -maxdepth 1 -printf '%P\n' | sort)"
}

# run_on TRIPLE COMMAND...: runs a program of that target, under qemu-user unless it is the host.
run_on() {
    local processor=${1%%-*} home=/usr/$1
    shift
    if [ "$processor" = "$(uname -m)" ]; then
        "$@"
    else
        "qemu-${processor/i686/i386}" -L "$home" -E LD_LIBRARY_PATH="$home/lib" "$@"
    fi
}

# main.c and answer.c make a program that prints 42.
write_sources() {
    echo 'int answer(void);' > answer.h
    printf '#include "answer.h"\nint answer(void) { return 42; }\n' > answer.c
    printf '#include <stdio.h>\n#include "answer.h"\nint main(void) { printf("%%d\\n", answer()); }\n' > main.c
}
