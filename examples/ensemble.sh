#!/bin/sh
# usage: ensemble.sh RUNS PER_GPU PROGRAM [ARGUMENT...]
#
# Runs the program RUNS times, with the run's number as its last argument and PER_GPU runs on each
# GPU at a time. Fails if any run does. It need not know how many GPUs the node has, and a second
# ensemble on the node takes turns with the first.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 RUNS PER_GPU PROGRAM [ARGUMENT...]" >&2
    exit 2
fi
runs=$1 per_gpu=$2
shift 2

# Runs beyond the slots only sleep, so any -P from the number of slots up will do.
numbers=$(seq "$runs")
echo "$numbers" | xargs -r -n 1 -P 256 gpurun -q --lease="$per_gpu" -- "$@"
