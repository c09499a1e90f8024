/* The launch as plain values: which rank this is, what the job owns on this node, and who else has
 * this rank's GPUs. No launcher's syntax gets past this header. */
#pragma once

#include "settings/settings.h"

#include <sys/types.h>

#define NESTING_VARIABLE "GPURUN_PLACED"

#define NO_JOB_RANK UINT_MAX

enum { RANKS_UNKNOWN = 0, MAX_EXPIRED = 32 };

/* Who else has this rank's list of GPUs. It matters only if the list is shorter than the node's. */
enum gpu_lists {
    LISTS_COMMON,   /* every rank of the node */
    LISTS_DISJOINT, /* the launcher may have given each rank its own, no GPU twice */
    LISTS_UNKNOWN,  /* a wrapper may have set it for each rank, in any way */
    /* With the others, a scheduler has divided the `job_gpus`, or given each rank all of them. */
    LISTS_UNSTATED, /* it does not say how */
    LISTS_PRIVATE,  /* each rank has its own */
    LISTS_MAPPED,   /* `gpu_map` says how */
    LISTS_CLOSEST,  /* each rank has those that are closest to its CPUs */
    LISTS_CHOSEN,   /* by another rule, which means each rank to use its whole list */
};

/* A rank's part of the job's GPUs: how many, and the place of the first among them. */
struct mapped_gpus {
    uint16_t count, first;
};

/* Whether the job is seen to have parts that differ, as in `mpirun A : B`. */
enum parts {
    PARTS_ONE,
    PARTS_MOVABLE, /* each runs gpurun, and nothing keeps one of them on its CPUs */
    PARTS_FIXED,   /* some ranks may stay where they are */
};

/* What an outer gpurun has done. */
struct nesting {
    bool placed; /* it placed this very rank, on the GPUs at these places in the machine */
    struct idset gpus;
    bool leased;              /* it holds a lease on this node */
    struct text lease_holder; /* in the environment; empty for a grant of CTest's */
    bool lease_ended;         /* it held one, which no longer keeps others out */
    bool narrowed;            /* it placed the launcher of these ranks as one process */
    /* The variables to which it gave values that do not hold here. NULL ends the list. */
    const char *expired[MAX_EXPIRED + 1];
    struct idset inherited; /* the variables that still have its values */
    pid_t launcher_pid;     /* by which a gpurun inside this one knows the launch again */
};

struct launch {
    const char *launcher; /* its name, or "none" */
    unsigned rank, ranks; /* on this node; ranks may be RANKS_UNKNOWN */
    unsigned job_rank;    /* in the whole job, or NO_JOB_RANK */
    unsigned *job_ranks;  /* the job-wide number of each rank of the node, or NULL */
    bool has_other_nodes; /* the job is known to have ranks elsewhere */
    bool has_other_ranks; /* the launcher is known to have started other ranks */
    bool is_remainder;    /* it is alone on its node, but other nodes have more ranks */
    enum parts parts;
    /* Of several parts, where the launcher's command line is in sight: */
    const char *differing_option; /* one that all must share, and their gpuruns do not; or NULL */
    bool some_lack_gpurun;        /* it is not on their lines; a script may still run it */
    bool *runs_gpurun;            /* likewise by rank, if the job has only this node; or NULL */
    bool runs_alike;   /* the launcher is seen to start gpurun itself, alike for all ranks */
    bool picks_device; /* its programs take GPU rank mod count by themselves */

    struct idset own_cpus;   /* this thread's affinity */
    struct idset job_cpus;   /* what the node's ranks may divide */
    const char *cpus_source; /* where job_cpus came from, in words */
    const char *keep_reason; /* why the rank must keep own_cpus instead, or NULL */
    int affinity_error;      /* the errno with which the kernel refused to tell own_cpus, or 0 */
    unsigned granted_cpus;   /* how many CPUs a scheduler gave the job here, or 0 */
    unsigned cpus_per_rank, cores_per_rank; /* the launcher's request, or 0 */
    bool is_pinned;                         /* all ranks keep CPUs that launch_rank_cpus() tells */
    /* Unless all ranks are known to have this one's OMP_NUM_THREADS, only the launcher's counts. */
    bool threads_are_common;
    unsigned launchers_threads;
    struct error bad_restriction; /* a restriction that could not be read, in words, or empty */
    unsigned long *rank_masks;    /* for launch_rank_cpus() */
    size_t mask_count, mask_words;

    enum gpu_lists lists;
    unsigned job_gpus;           /* how many a scheduler gave the ranks of this node, or 0 */
    bool may_assign_closest;     /* private GPUs may follow the CPUs, and not the ranks' order */
    struct mapped_gpus *gpu_map; /* by rank */
    char gpu_rule[104];          /* the scheduler's words for `lists`, for messages */
    struct idset granted_gpus;   /* places in the rank's list that CTest granted, or empty */
    const char
        *schedulers_grant; /* the variable by which one granted GPUs without a list, or NULL */
    struct idset schedulers_gpus; /* their numbers on the node; empty if they cannot be read */

    struct nesting outer;
};

/* What the caller says in place of the launcher. */
struct launch_override {
    bool has_rank;
    unsigned rank;
    unsigned ranks;   /* or 0 */
    bool only_counts; /* `ranks` does not claim that they all have one list of GPUs */
    bool imagined;    /* they are the ranks that a launcher would start from here */
};

/* Reads the launch of this process, and changes nothing. On failure *err names the variable at
 * fault. The caller frees *launch with launch_free(), also after a failure. */
bool launch_read(struct launch *launch, char *const *env, const struct settings *settings,
                 struct launch_override override, struct error *err);
void launch_free(struct launch *launch);

/* The CPUs that the launcher gave that rank; empty if it does not tell. */
struct idset launch_rank_cpus(const struct launch *launch, unsigned rank);

/* The first number in a value of OMP_NUM_THREADS, or 0. */
unsigned launch_read_threads(const char *value);

/* Adds the value of CTest's variable for that group, with each GPU's place replaced by
 * `places[place]`, and writes its name. False after the last group. */
enum { GRANT_NAME_SIZE = 64 };
bool launch_renumber_grant(char *const *env, unsigned group, const uint16_t *places, unsigned count,
                           char name[static GRANT_NAME_SIZE], struct strbuf *value);

/* What a command line really runs. */
struct command {
    char *const *argv; /* from the program's name on */
    const char *path;  /* the PATH in which that is searched */
    bool is_launcher;  /* it starts ranks itself, as mpirun does */
};

/* Skips wrappers such as env and nice. `path` is the PATH, or NULL. The result points into both. */
struct command command_find(char *const *argv, const char *path);

/* By its name alone. */
bool command_is_gpurun(const char *path);

/* A program hands its variables on to the ranks and jobs that it starts, where gpurun's values
 * must not pass for the user's. This says when an inner gpurun drops one. Those that a user or a
 * scheduler may well set again to the same text expire only on request, or never. */
struct inherited_variable {
    const char *name; /* NULL ends a list */
    enum expiry {
        EXPIRES_ALWAYS,
        EXPIRES_WITH_LIST,  /* it counts the GPUs of the list, and is rewritten whoever set it */
        EXPIRES_WITH_SHARE, /* it also holds only on that node, in that job */
        EXPIRES_WITH_OMP_BIND,
        EXPIRES_WITH_NIC,
        IS_THE_LIST,
    } expiry;
};

/* Finds outer->expired, once the node's boot is known. */
void nesting_find_expired(struct nesting *outer, char *const *env, const struct settings *settings,
                          const char *boot_id);

/* The program that this gpurun is about to run. */
struct nested_program {
    struct idset gpus;     /* places in the machine */
    unsigned machine_gpus; /* how many that has */
    bool is_mapped;        /* --gpu-map chose them */
    const struct idset *cpus;
    const char *lease_holder; /* NULL without a lease */
    const char *boot_id;
    char *const *env;    /* with the placement's variables */
    struct idset preset; /* from nesting_find_preset(), before those were set */
};

/* Which of the inherited variables are set. */
struct idset nesting_find_preset(char *const *env);

/* Adds the value of NESTING_VARIABLE. */
void nesting_describe(const struct launch *launch, const struct nested_program *program,
                      struct strbuf *value);

/* What gpurun gave another process. */
struct outer_placement {
    struct idset gpus, cpus;
    unsigned machine_gpus, ranks;
    bool is_mapped;
};

/* False unless a gpurun on this node placed that process as a rank of the launcher named. */
bool nesting_read_placement(struct outer_placement *outer, char *const *env, const char *launcher);
