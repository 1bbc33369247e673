#!/bin/bash
# The two examples. The Brainfuck JIT must agree with its plain interpreter.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

build=$(dirname "$HONE")
equal $'0\t0\n0.25\t2.5\n4\t5' "$("$build/expression" 'clamp(fabs(x) * gain, 0, sqrt(25))' 0 0.25 4)"
refuses "^expression:1:5: error: .*'y'" "$build/expression" 'x + y' 1

repeated() {
    head -c "$2" /dev/zero | tr '\0' x | sed "s/x/$1/g"
}

# gives PROGRAM INPUT OUTPUT, in hexadecimal.
gives() {
    echo "$1" > program.b
    for mode in '' --interpret; do
        equal "$3" "$(printf %s "$2" | "$build/brainfuck" ${mode:+"$mode"} program.b | od -An -v -tx1 | xargs)"
    done
}

fails() {
    echo "$1" > program.b
    refuses "$2" "$build/brainfuck" program.b
    refuses "$2" "$build/brainfuck" --interpret program.b
}

gives '' '' ''
gives 'wraps -.+.' '' 'ff 00'
gives ',.,.,.' a '61 61 61'
gives '+++[->++>---<<]>.>.' '' '06 f7'
gives '---[+>+<]>.' '' 03
gives '++++[-->+<]>.' '' 02
gives '[<+>-]+.' '' 01
gives "+$(repeated '[' 3000)-$(repeated ']' 3000)+." '' 01
gives "++[>$(repeated '+>+[-]<' 1000).<-]" '' 'e8 d0'
fails '+[' 'unbalanced brackets'
fails '][' 'unbalanced brackets'
fails '<>' 'moved off the tape'
fails '+[<+>-]' 'moved off the tape'
fails '+[>+]' 'moved off the tape'
refuses 'missing.b: No such file' "$build/brainfuck" missing.b
