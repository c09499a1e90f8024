# shellcheck shell=bash
# What the benchmark's parts share. They run from the top of the checkout.
set -euo pipefail

build=$(realpath "${GPURUN_BUILD:-build}")
gpurun=$build/gpurun
true=$(type -P true)

# Times commands side by side, with stopwatch's arguments; fills us[] and kb[].
race() {
    local lines time size
    lines=$("$build/stopwatch" "$@")
    us=() kb=()
    while read -r time size; do
        us+=("$time") kb+=("$size")
    done <<<"$lines"
}

# Times commands after `true` alone, and leaves in us[] what each adds to it.
race_added() {
    local options=() i
    while [ "$1" != -- ]; do
        options+=("$1")
        shift
    done
    race "${options[@]}" -- "$true" "$@"
    for ((i = 1; i < ${#us[@]}; i++)); do
        us[i]=$((us[i] - us[0]))
    done
    us=("${us[@]:1}") kb=("${kb[@]:1}")
}

# row LABEL MICROSECONDS [REMARK]
row() {
    awk 'BEGIN { printf "  %-44s %9.2f ms  %s\n", ARGV[1], ARGV[2] / 1000, ARGV[3] }' "$1" "$2" "${3:-}"
}

# ratio OURS THEIRS [GOAL]
ratio() {
    awk 'BEGIN {
        r = ARGV[1] / ARGV[2]
        printf "ratio %.3g", r
        if (ARGV[3] != "") printf " (goal %s: %s)", ARGV[3], r <= ARGV[3] + 0 ? "met" : "MISSED"
    }' "$1" "$2" "${3:-}"
}

export gpurun
