# Completion of gpurun for fish.

# Prints the program and its arguments so far; fails while gpurun's options may still follow.
function __gpurun_command
    set -l valued --bind --cpus --order --visible --gpus-per-rank --cu-shares --xnack --plan \
        --save --machine --lease-timeout --lease-dir --rank --ranks
    set -l words (commandline -opc)[2..]

    while string match -q -- '-*' "$words[1]"
        set -l option $words[1]
        set -e words[1]
        if test "$option" = --
            string join0 -- $words
            return 0
        else if contains -- $option $valued; or string match -qr -- '^-md \d+$' "$option $words[1]"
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

function __gpurun_option
    complete -c gpurun -n 'not __gpurun_command >/dev/null' $argv
end

complete -c gpurun -f
complete -c gpurun -n '__gpurun_command >/dev/null' -a '(__gpurun_complete_command)'

__gpurun_option -l bind -xa 'near all keep' -d 'Which cores a rank gets'
__gpurun_option -l cpus -x -d 'Use only these CPUs'
__gpurun_option -l no-smt -d 'One hardware thread of each core'
__gpurun_option -l omp-bind -d 'Pin one OpenMP thread to each core'
__gpurun_option -o m -d 'Take memory only from the near NUMA nodes'
__gpurun_option -o l -d 'Take local memory first, and spill over'
__gpurun_option -l nic -d 'Name the nearest network card to MPI'
__gpurun_option -l order -xa 'block cyclic' -d 'Which ranks share a GPU'
__gpurun_option -l visible -xa 'own all first hip' -d 'Which GPUs the program sees'
__gpurun_option -l gpus-per-rank -xa all -d 'Several GPUs, close to each other'
__gpurun_option -l cu-shares -x -d 'Unequal parts for the ranks of a GPU'
__gpurun_option -l no-cu-mask -d 'Share a GPU without dividing it'
__gpurun_option -l xnack -xa 'on off' -d 'Let the GPU fault in host memory, or not'
__gpurun_option -l zero-copy -d "Make OpenMP's map copy nothing"
__gpurun_option -l lease -d 'Wait for a slot on a GPU'
__gpurun_option -l lease-timeout -x -d 'Give up waiting'
__gpurun_option -l lease-dir -xa '(__fish_complete_directories)' -d 'Share leases with a group'
__gpurun_option -l plan -x -d 'Show the plan for N ranks'
__gpurun_option -l topo -o topo -d "Show the node's GPUs"
__gpurun_option -l json -d 'The plan or the GPUs as JSON'
__gpurun_option -l svg -d 'The plan as a picture'
__gpurun_option -l save -rF -d 'Describe this node in a file'
__gpurun_option -l machine -rF -d 'Look at a described node, not this one'
__gpurun_option -l check -d 'Compare the plan with what the runtime gives'
__gpurun_option -l rank -x -d "This rank's number on the node, from 0"
__gpurun_option -l ranks -x -d 'How many ranks the node has'
__gpurun_option -l strict -d 'Treat warnings as errors'
__gpurun_option -o v -d 'Say where the rank landed'
__gpurun_option -o vv -o vvv -d 'Say where the rank landed, and why'
__gpurun_option -o q -l quiet -o s -d 'Drop warnings'
__gpurun_option -l help -o h -o help -d 'Show the options'
__gpurun_option -l version -o version -d 'Show the version'
__gpurun_option -o md -d 'As --gpus-per-rank, by default 2'
__gpurun_option -o nomask -d 'GPU rank mod count, without masks'
__gpurun_option -o nm -o nr -d 'As -nomask -m'
__gpurun_option -o numactl -d 'As --bind near -m'
__gpurun_option -o taskset -d 'Near cores, and no memory policy'
__gpurun_option -o nobind -d 'Bind neither cores nor memory'
__gpurun_option -o dryrun -d 'Say where the rank would land, and run nothing'
__gpurun_option -o rocmsmi -o amdsmi -d 'Without a program, as --topo'
functions -e __gpurun_option
