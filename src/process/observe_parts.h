/* What observe_node() and a watch are both made of. A `family` is the processes that make up one
 * rank. */
#pragma once

#include "base/proc.h"
#include "judge/evidence.h"
#include "process/observe.h"
#include "vendor/usage.h"

/* Seconds since the boot, the clock of a process's birth. */
double observe_now(void);
void observe_sleep(double seconds);

/* observe_threads.c: the counters of a rank's threads at one moment. */
struct thread_counters {
    struct thread_counter *threads;
    unsigned count;
    double time;
    bool has_waiting;
};

bool thread_counters_read(struct thread_counters *counters, const struct pids *family,
                          struct error *err);
void thread_counters_free(struct thread_counters *counters);

/* Replaces the rank's threads with those that were busy in between. If none was, it sleeps. */
bool observe_threads(struct rank_evidence *rank, const struct thread_counters *before,
                     const struct thread_counters *after, struct error *err);

/* observe_memory.c. Counting pages takes about 8 ms for each GiB, so it is left out where no rule
 * could use it. */
bool observe_pages(struct rank_evidence *rank, const struct pids *family,
                   const struct topology *topology, struct error *err);
void observe_peak_memory(struct rank_evidence *rank, const struct pids *family);

/* observe_gpus.c: what all drivers tell. */
struct gpu_snapshot {
    struct error fault; /* why some GPUs are unread */
    struct gpu_clients clients;
};

/* Fills a zeroed snapshot, in this process. */
void gpu_snapshot_read(struct gpu_snapshot *snapshot, const struct machine *machine);

/* Fills evidence->gpus. */
void gpu_snapshot_count(const struct gpu_snapshot *snapshot, struct evidence *evidence);

/* Whether the process runs kernels; or may do so, where the drivers' lists cannot tell. */
bool gpu_snapshot_shows_use(const struct gpu_snapshot *snapshot, const struct machine *machine,
                            pid_t pid);

/* Adds the family's GPUs to the rank at that place. False, with a gap noted, if it shows none and
 * the snapshot cannot prove that. */
bool observe_gpus(struct observation *observation, unsigned at, const struct pids *family,
                  const struct gpu_snapshot *snapshot);

/* False if the process surely has no device file of a GPU open. */
bool observe_may_use_gpu(const struct machine *machine, pid_t pid);

/* observe_variables.c: what the variables with which a process started say of it. */

struct rank_variables {
    bool is_rank;      /* a launcher or gpurun started it, or one of its ancestors */
    bool is_placed;    /* gpurun did */
    bool is_mapped;    /* by --gpu-map */
    uint64_t launched; /* a hash of what launchers say of the rank */
    uint64_t identity; /* and of what gpurun says too */
    unsigned ranks;    /* on the node; 0 if unknown */
};

struct rank_variables observe_identity(char *const *env);

/* Fills in the rank's number, given_gpus, gpus_are_planned and planned_cpus. */
void observe_variables(struct rank_evidence *rank, const struct machine *machine, char *const *env);

/* The GPUs that the variables leave to a process. False if there is no such variable. */
bool observe_visible_gpus(const struct machine *machine, char *const *env, struct idset *gpus);

/* observe_ranks.c: sorts the node's processes into ranks. */

struct found_rank {
    struct pids family; /* the first is the one whose variables count */
    struct proc_stat stat;
    struct rank_variables variables;
    pid_t launcher;   /* the parent of its topmost process */
    bool is_readable; /* its variables are */
    bool is_named;    /* the user asked for it */
};

struct found_ranks {
    struct found_rank *items;
    unsigned count;
};

/* A rank is a process that runs on a GPU, or else the topmost one with a rank's variables, together
 * with the descendants that are neither. `pids` are those of observe_node(). The caller frees
 * *ranks, also after a failure. */
bool found_ranks_read(struct found_ranks *ranks, const struct machine *machine,
                      const struct gpu_snapshot *snapshot, const struct pids *pids,
                      struct error *err);
void found_ranks_free(struct found_ranks *ranks);
