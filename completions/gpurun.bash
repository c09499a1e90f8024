# Completion of gpurun for bash; the options come from gpurun --help-all. With the bash-completion
# package, the program's arguments are completed as they would be without gpurun; otherwise they
# are file names.

_gpurun_offer()
{
    mapfile -t COMPREPLY < <(compgen "$@")
}

# $1 is the value as --help-all spells it, and $2 the word so far.
_gpurun_value()
{
    case $1 in
    FILE) compopt -o default ;;
    DIR) compopt -o dirnames ;;
    *) _gpurun_offer -W "$(tr '|' '\n' <<<"$1" | LC_ALL=C grep -xE '[a-z]+')" -- "$2" ;;
    esac
}

# $1 is the program's place in COMP_WORDS, and $2 the word so far.
_gpurun_program()
{
    if declare -F _command_offset >/dev/null; then
        _command_offset "$1"
    elif (($1 == COMP_CWORD)); then
        compopt -o filenames
        _gpurun_offer -c -- "$2"
    else
        compopt -o default
    fi
}

_gpurun()
{
    local -A values
    local row='^  (-[-a-z]+(, -[-a-z]+)*) ?([^ ]*)' at=1 line option next

    while IFS= read -r line; do
        [[ $line =~ $row ]] || continue
        for option in ${BASH_REMATCH[1]//,/}; do
            values[$option]=${BASH_REMATCH[3]}
        done
    done < <("${1/#\~/$HOME}" --help-all 2>/dev/null)

    COMPREPLY=()
    while ((at < COMP_CWORD)) && [[ ${COMP_WORDS[at]} == -* ]]; do
        option=${COMP_WORDS[at++]}
        next=${COMP_WORDS[at]}
        if [[ $option == -- ]]; then
            _gpurun_program "$at" "$2"
            return
        elif [[ $next == = ]]; then # bash makes three words of --bind=all
            ((at++))
        elif [[ ${values[$option]-} != [^[]* && ! "${values[$option]-}$next" =~ ^\[N\][0-9]+$ ]]; then
            continue
        fi
        while [[ ${COMP_WORDS[at + 1]-} == : ]]; do # and of job:0-3
            ((at += 2))
        done
        if ((at++ >= COMP_CWORD)); then
            _gpurun_value "${values[$option]-}" "$2"
            return
        fi
    done
    if ((at == COMP_CWORD)) && [[ $2 == -* ]]; then
        _gpurun_offer -W "${!values[*]}" -- "$2"
    else
        _gpurun_program "$at" "$2"
    fi
}

complete -F _gpurun gpurun
