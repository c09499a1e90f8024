/* What the judge is told of a node's ranks. A plan and a running process give the same values. */
#pragma once

#include "machine/machine.h"

#include <sys/types.h>

enum { MAX_JUDGED_RANKS = IDSET_LIMIT, NO_RANK = -1, NO_CPU = IDSET_LIMIT, UNMEASURED = -1 };

/* Busy threads that have one mask. */
struct thread_evidence {
    struct idset cpus;
    unsigned count;
    unsigned last_cpu; /* where they were seen, or NO_CPU */
    double waiting;    /* seconds in each second that they waited for a CPU; or UNMEASURED */
};

/* GPUs are named by their places in machine->gpus. */
struct rank_evidence {
    pid_t pid; /* 0 for a rank that is only planned */
    int rank;  /* job-wide, or NO_RANK */
    char name[16];

    struct thread_evidence *threads; /* of a rank that sleeps, the first thread alone */
    unsigned thread_count;
    bool sleeps;
    struct idset planned_cpus; /* what gpurun gave it; empty if that is not known */

    struct idset gpus;       /* those it runs on, or will */
    struct idset given_gpus; /* those it was told to use; empty if nobody told it */
    bool gpus_are_planned;   /* gpurun chose given_gpus */
    bool had_time;           /* `gpus` is certain, and the rank is past its start */

    uint64_t *numa_bytes;      /* its own pages in each of the topology's numas, or NULL */
    struct idset policy_nodes; /* the nodes that its memory policy names, as the kernel counts */

    uint64_t peak_bytes, gpu_bytes; /* shown, not judged; 0 if unknown */
};

/* All processes on a GPU, whoever owns them. A limit of 0 is unknown. */
struct gpu_evidence {
    unsigned processes, max_processes; /* beyond a limit, the driver runs them in turns */
    unsigned queues, max_queues;
    const char *sharing_cure; /* how to raise max_processes, or NULL */
};

struct evidence {
    const struct machine *machine;
    struct rank_evidence *ranks; /* at most MAX_JUDGED_RANKS */
    unsigned rank_count;
    struct gpu_evidence gpus[MAX_GPUS];

    bool is_whole_job;      /* these are all the ranks that one job has on the node */
    bool is_mapped;         /* the user has said which GPU each is to have, so they may differ */
    struct idset job_gpus;  /* those that the ranks could have been given */
    unsigned expected_gpus; /* with the hidden ones; or 0 */
};

/* Appends a zeroed rank without a number. NULL if memory or room runs out; *err says which. */
struct rank_evidence *evidence_add_rank(struct evidence *evidence, struct error *err);
bool evidence_add_threads(struct rank_evidence *rank, const struct thread_evidence *threads,
                          struct error *err);
void evidence_free(struct evidence *evidence);

/* Where the rank's threads may run, and how many of them are busy. */
struct idset evidence_cpus(const struct rank_evidence *rank);
unsigned evidence_busy_threads(const struct rank_evidence *rank);

/* The part of the time that its busy threads waited, or UNMEASURED. */
double evidence_waiting(const struct rank_evidence *rank);

/* The runtime's numbers of the GPUs at these places. */
struct idset evidence_gpu_indexes(const struct machine *machine, const struct idset *gpus);
