/* Who has which GPUs under srun's --gpu-bind, which --gpus-per-task and --ntasks-per-gpu imply. */
#pragma once

#include "plan/dealt.h"

/* Whether every rank of the node has all the step's GPUs. Ranks that do have them all agree. */
bool dealt_slurm_gave_all(const struct plan *plan);

/* Where that is not so. */
struct circle dealt_slurm_find_circle(struct plan *plan);
