# Completion of gpurun for fish; the options come from gpurun --help-all.

set -g __gpurun_valued

# Prints the program and its arguments so far; fails while gpurun's options may still follow.
function __gpurun_command
    set -l words (commandline -opc)[2..]

    while string match -q -- '-*' "$words[1]"
        set -l option $words[1]
        set -e words[1]
        if test "$option" = --
            string join0 -- $words
            return 0
        else if contains -- $option $__gpurun_valued
            or string match -qr -- '^-md \d+$' "$option $words[1]"
            set -q words[1]; or return 1
            set -e words[1]
        end
    end
    string join0 -- $words
    set -q words[1]; or not string match -q -- '-*' (commandline -ct)
end

function __gpurun_complete_command
    set -l words (string escape -- (__gpurun_command | string split0)) (commandline -ct)
    complete --do-complete="$words"
end

complete -c gpurun -f
complete -c gpurun -n '__gpurun_command >/dev/null' -a '(__gpurun_complete_command)'

for line in (command -q gpurun; and gpurun --help-all)
    set -l row (string match -r -- '^  (-[-a-z]+(?:, -[-a-z]+)*) ?(\S*) *(.*)' $line)
    or continue
    set -l names (string split -- ', ' $row[2])
    set -l takes

    switch $row[3]
        case '' '[*'
        case FILE
            set takes -rF
        case DIR
            set takes -xa '(__fish_complete_directories)'
        case '*'
            set -l words (string split -- '|' $row[3] | string match -r '^[a-z]+$')
            set takes -xa "$words"
    end
    set -q takes[1]; and set -a __gpurun_valued $names
    complete -c gpurun -n 'not __gpurun_command >/dev/null' $takes -d "$row[4]" \
        (string replace -r -- '^--' --long-option= $names | string replace -r '^-(?!-)' -- --old-option=)
end
