/* The table of launchers. Lists are blank-separated patterns for text_matches(). */
#pragma once

#include "job/job.h"

struct words;

struct launcher {
    const char *name;
    const char *rank_var, *size_var;
    /* Where no variable holds the size: stores it, or leaves it unknown. */
    bool (*find_size)(char *const *env, pid_t launcher_pid, unsigned *ranks, struct error *err);
    /* Where rank_var can mislead. */
    void (*correct_rank)(struct job *job, const struct words *command);

    const char *commands;  /* what users type */
    const char *processes; /* the names in /proc of the rank's parent and of that one's own */
    /* If not NULL, parent_has_pool is sure only where the first is set and none of the second. */
    const char *pool_var, *plugin_vars;

    /* If not NULL, scripts copy rank_var and size_var, but only the launcher sets this. */
    const char *proof_var;

    /* The first is set for children of MPI_Comm_spawn, whom rank_var counts without their parents.
     * The second, if not NULL, counts both. */
    const char *spawned_var, *node_rank_var;

    const char *bound_vars; /* one of them is set if the launcher may have bound the rank */
    const char *cpus_var;   /* CPUs for each rank */

    bool is_asked;        /* find_size may have to talk to the launcher */
    bool imitated;        /* srun sets its variables too, for Cray's MPI */
    bool parent_has_pool; /* the rank's parent runs on exactly the job's CPUs */
    bool sizes_pool;      /* it has no cpus_var, but gives a job just the CPUs that it asked for */
    bool takes_wishes;    /* its options and settings are among those of wishes.c */
    bool deals_gpus;      /* it can give each rank its own list of GPUs and leave no sign */
    bool picks_device;    /* its programs take GPU rank mod count by themselves */
};

/* Where the ancestors do not tell, an earlier row is taken to run inside a later one. */
extern const struct launcher launchers[];
extern const size_t launcher_count;
extern const struct launcher *const launcher_slurm;
