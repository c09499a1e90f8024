/* A launcher's descriptor, and what the readers of this folder share. */
#pragma once

#include "base/env.h"
#include "launch/launch.h"

struct reader;

/* Only the name and rank_var are required. Lists are blank-separated; `commands` and `processes`
 * are patterns for text_matches(). */
struct launcher {
    const char *name;
    const char *rank_var, *size_var;
    const char *job_rank_var, *job_size_var, *nodes_var; /* they count over the whole job */
    bool numbers_in_blocks; /* a node's ranks have consecutive numbers in the job */
    /* Where no variable holds the size: stores it in the launch, or leaves it unknown. */
    bool (*find_size)(const struct reader *reader, struct launch *launch, struct error *err);
    /* Where rank_var can mislead. */
    void (*correct_rank)(struct reader *reader, struct launch *launch);

    const char *commands;  /* what users type */
    const char *verbs;     /* if not NULL, those start ranks only with one of these next */
    const char *processes; /* the names in /proc of the rank's parent and of that one's own */
    const char *task_var;  /* the PID of the process that it started, whose parent /proc may hide */

    /* If not NULL, scripts copy rank_var and size_var, but only the launcher sets this. */
    const char *proof_var;
    /* Whether another launcher has set rank_var, in imitation. */
    bool (*is_imitated)(char *const *env, const char *rank_var);

    /* The first is set for children of MPI_Comm_spawn, whom rank_var counts without their parents.
     * The second, if not NULL, counts both. */
    const char *spawned_var, *node_rank_var;

    const char *bound_vars; /* one of them is set if the launcher may have bound the rank */
    const char *cpus_var;   /* CPUs for each rank */
    bool parent_has_cpus;   /* the rank's parent runs on exactly the job's CPUs */
    /* Where that can be untrue: whether it holds, given the parent's CPUs. */
    bool (*parent_is_bound)(const struct reader *reader, const struct idset *cpus);

    enum gpu_lists lists; /* LISTS_DISJOINT if it can give each rank a list and leave no sign */
    bool picks_device;    /* its programs take GPU rank mod count by themselves */

    /* Reads the masks and lists that it gave the ranks, where it tells them. */
    bool (*read_bindings)(const struct reader *reader, struct launch *launch, struct error *err);
    /* Corrects the job's CPUs by what the user asked of it. */
    void (*read_requests)(struct reader *reader, struct launch *launch);
};

/* Where the ancestors do not tell, an earlier one is taken to run inside a later one. NULL ends
 * the table. */
extern const struct launcher *const launchers[];

/* The launcher's process nearest to the rank, and its parent if that is the launcher's too. */
enum { LAUNCHER_PROCESSES = 2 };

struct reader {
    char *const *env;
    struct launch_override override;
    const struct launcher *launcher; /* NULL if there is none */
    unsigned launched;               /* its own count of ranks */

    pid_t pids[LAUNCHER_PROCESSES]; /* 0 if it is not among the ancestors */
    pid_t parent;                   /* of the first */
    pid_t task;                     /* the process that it started, or else the oldest in sight */

    /* Read when first asked for. */
    char **commands[LAUNCHER_PROCESSES], **environments[LAUNCHER_PROCESSES];
    bool has_cpuset;
    struct idset cpuset;
};

/* The command line or the environment of one of the launcher's processes; empty if unknown. */
char *const *reader_command(struct reader *reader, unsigned nth);
char *const *reader_environment(struct reader *reader, unsigned nth);

/* The CPUs that the cpuset cgroup leaves to this process. If they cannot be learnt, the rank keeps
 * its own. */
const struct idset *reader_cpuset(struct reader *reader, struct launch *launch);

/* What some words say of one variable, as in `-x NAME=value`, `-genv NAME value` or an
 * environment. */
struct mentions {
    bool any;
    const char *value; /* the last that is given, or NULL */
    bool conflict;     /* they give different ones */
};

struct mentions mentions_find(struct reader *reader,
                              char *const *(*words_of)(struct reader *, unsigned),
                              const char *name);

/* The steps of launch_read(), for a launch that has its rank. */
void nesting_read(const struct reader *reader, struct launch *launch, bool leases);
void cpus_read(struct reader *reader, struct launch *launch);
bool gpus_read(struct reader *reader, struct launch *launch, struct error *err);

/* Whether an outer gpurun has placed this very rank. If so, the launch gets its count of ranks. */
bool nesting_find(const struct reader *reader, struct launch *launch);

/* The word after a shell's name and options: its script, or NULL, or with *has_line its line. */
char *const *shell_skip_options(char *const *words, bool *has_line);

/* What Slurm says of the allocation, whichever launcher runs in it; 0 outside one. */
unsigned slurm_job_id(char *const *env);
unsigned slurm_count_cpus(char *const *env);

/* Whether this is a task of srun whose local rank is also in that variable. */
bool slurm_started(char *const *env, const char *rank_var);

/* How many tasks share a node with task `rank` in a task map (Flux RFC 34), or 0. Their numbers are
 * stored in `tasks`, unless that is NULL. */
unsigned flux_count_neighbours(const char *taskmap, unsigned rank, unsigned *tasks);

/* One of `mpirun A : B`. */
struct part {
    unsigned ranks;       /* 0 if it does not say */
    char *const *options; /* the words after gpurun's name, or NULL if it has none */
};

/* Fills in what the launch tells of its parts, from all those of a command line. */
void parts_compare(const struct part *parts, unsigned count, struct launch *launch);
