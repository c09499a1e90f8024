/* What Slurm's variables say of a step. */
#pragma once

#include "job/job.h"

/* The number of this step's tasks on this node; a batch script is one task. */
bool slurm_find_size(char *const *env, pid_t launcher_pid, unsigned *ranks, struct error *err);

/* Whether this is a task of srun whose local rank is also in that variable. */
bool slurm_started(char *const *env, const char *rank_var);

struct step slurm_read_step(char *const *env);

/* Walks one of srun's lists, such as "0x3*2,0xc", which starts again when it runs out. */
struct slurm_list {
    struct text whole, rest, item;
    unsigned repeats;
};

/* The item of the next task. */
struct text slurm_list_next(struct slurm_list *list);
