/* The launch as a plain value: which rank this is, and what the job owns on this node. */
#pragma once

#include "base/common.h"
#include "base/idset.h"

enum { MAX_RANKS = 65536, RANKS_UNKNOWN = 0 };

/* Who else has this rank's list of GPUs. It matters only if the list is shorter than the node's. */
enum gpu_lists {
    LISTS_COMMON,   /* every rank of the node */
    LISTS_UNPROVEN, /* the launcher may have dealt the GPUs out, none twice */
    LISTS_WRAPPED,  /* a wrapper may have set it for each rank, in any way */
    LISTS_SLURM,    /* every rank if it holds all the step's GPUs; else see `struct step` */
};

/* How srun bound a step's tasks. The texts point into the environment. */
struct step {
    unsigned gpus;         /* the step's on this node */
    struct text gpu_bind;  /* "per_task:1", "closest", "map_gpu:0,1", or empty */
    struct text cpu_masks; /* one for each rank, or one for all, or empty */
};

struct job {
    char **env;           /* borrowed; the planner's presets */
    const char *launcher; /* its name in the table, or "none" */
    unsigned rank, ranks; /* on this node; ranks may be RANKS_UNKNOWN */
    bool picks_device;    /* its programs take GPU rank mod count by themselves */

    struct idset own_cpus;   /* this process's affinity */
    struct idset pool_cpus;  /* what all ranks may deal out */
    const char *pool_source; /* where the pool came from, in words */
    const char *keep_reason; /* why the rank must keep own_cpus instead, or NULL */
    int affinity_error;      /* the errno with which the kernel refused to tell own_cpus, or 0 */
    unsigned granted_cpus;   /* how many CPUs a scheduler gave the job here, or 0 */
    unsigned cpus_per_rank, cores_per_rank; /* the launcher's request, or 0 */

    enum gpu_lists lists;
    struct step step;
    struct idset granted_gpus; /* places in the pool that CTest granted, or empty */

    /* An outer gpurun placed this very rank, on the GPUs at these places in the machine. */
    bool placed;
    struct idset placed_gpus;
    bool near_outer;               /* the outer gpurun ran on this node, for this job */
    unsigned inherited, forgotten; /* a bit for each variable of derived.h */
    bool leased;                   /* an outer gpurun holds a lease on this node */
    bool narrowed;      /* an outer gpurun placed the launcher of these ranks as one process */
    char identity[160]; /* host, launcher and rank, for the mark that the program inherits */
};

/* What the user says in place of the launcher. */
struct job_override {
    bool has_rank;
    unsigned rank;
    unsigned ranks;   /* or 0 */
    bool only_counts; /* `ranks` does not claim that they all have one list of GPUs */
};

/* Reads the launch of this process. On failure *err names the variable at fault. */
bool job_read(struct job *job, char **env, struct job_override override, struct error *err);

/* A job that nobody launched: rank 0 of `ranks` on those CPUs. */
void job_imagine(struct job *job, char **env, unsigned ranks, const struct idset *cpus);

/* Whether the command starts ranks itself, as mpirun does. */
bool job_is_launcher(char *const *argv);
