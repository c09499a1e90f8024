# Completion of gpurun for bash. With the bash-completion package, the program's arguments are
# completed as they would be without gpurun; otherwise they are file names.

_gpurun_offer()
{
    mapfile -t COMPREPLY < <(compgen "$@")
}

_gpurun_value()
{
    case $1 in
    --bind) _gpurun_offer -W 'near all keep' -- "$2" ;;
    --order) _gpurun_offer -W 'block cyclic' -- "$2" ;;
    --visible) _gpurun_offer -W 'own all first hip' -- "$2" ;;
    --xnack) _gpurun_offer -W 'on off' -- "$2" ;;
    --gpus-per-rank) _gpurun_offer -W 'all' -- "$2" ;;
    --machine | --save) compopt -o default ;;
    --lease-dir) compopt -o dirnames ;;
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
    local valued='--bind --cpus --order --visible --gpus-per-rank --cu-shares --xnack --plan --save
        --machine --lease-timeout --lease-dir --rank --ranks'
    local plain='--no-smt --omp-bind -m -l --nic --no-cu-mask --zero-copy --lease --topo --json
        --svg --check --strict -v -vv -vvv -q --quiet --help -h --version
        -md -nomask -nm -nr -numactl -taskset -nobind -dryrun -rocmsmi -amdsmi -topo -s -help
        -version'
    local at=1 option next

    COMPREPLY=()
    while ((at < COMP_CWORD)) && [[ ${COMP_WORDS[at]} == -* ]]; do
        option=${COMP_WORDS[at++]}
        next=${COMP_WORDS[at]}
        if [[ $option == -- ]]; then
            _gpurun_program "$at" "$2"
            return
        elif [[ $next == = ]]; then # bash makes three words of --bind=all
            ((at++))
        elif [[ " $valued " != *[[:space:]]"$option"[[:space:]]* &&
            ! "$option $next" =~ ^-md\ [0-9]+$ ]]; then
            continue
        fi
        if ((at++ >= COMP_CWORD)); then
            _gpurun_value "$option" "$2"
            return
        fi
    done
    if ((at == COMP_CWORD)) && [[ $2 == -* ]]; then
        _gpurun_offer -W "$valued $plain" -- "$2"
    else
        _gpurun_program "$at" "$2"
    fi
}

complete -F _gpurun gpurun
