# Bash completion for hone. The options come from hone itself.
# shellcheck shell=bash

_hone() {
    local cur prev words cword
    _init_completion -n = || return

    case $prev in
    -I | -L | -B | -isystem | -iquote | -idirafter | --sysroot) _filedir -d ;;
    -x) mapfile -t COMPREPLY < <(compgen -W 'c c-header cpp-output assembler assembler-with-cpp ir none' -- "$cur") ;;
    *)
        if [[ ${words[cword]} != -* ]]; then
            _filedir
            return
        fi
        mapfile -t COMPREPLY < <("${words[0]}" --completion="$cur" 2>/dev/null)
        [[ ${COMPREPLY[0]-} == *[=,] ]] && compopt -o nospace 2>/dev/null
        # Bash replaces only what follows the equals sign.
        [[ $cur == *=* ]] && COMPREPLY=("${COMPREPLY[@]#*=}")
        ;;
    esac
    return 0
}

complete -F _hone hone
