/* The job on this node: the problem that the facts pose, its plan, and what there is to say. */
#pragma once

#include "base/notes.h"
#include "job/facts.h"
#include "plan/plan.h"

/* The GPUs that ranks may be given, all of one vendor. */
struct gpu_pool {
    unsigned vendor;
    struct gpu_list gpus;
    unsigned listed;             /* how many the variables leave, before gpurun's own narrowing */
    struct gpu_list listed_gpus; /* and which */
    bool has_list;               /* a variable chose them */
    /* What the runtime lists, where a layer above it can hide more. Masks count these. */
    struct gpu_list runtime_gpus;
    bool takes_turns; /* the driver runs a GPU's processes one at a time, unless --mps acts */

    /* The variable names GPUs in a way that only the runtime can resolve. Each name is given some
     * GPU of its kind, by its place in the machine, and is passed on as it is. */
    bool anonymous;
    struct text names[MAX_GPUS];
};

/* The ranks that have this rank's list of GPUs. */
struct peers {
    bool are_all;           /* they are all of the node's */
    unsigned rank, ranks;   /* this is number `rank` of them; RANKS_UNKNOWN if nothing tells */
    bool keep_list;         /* all of it may be meant for each rank */
    unsigned most_per_list; /* the most ranks that any list has, or 0 if that is not known to all */
    bool first_has_others;  /* ranks with other lists may have the first GPU of this one */
    bool crowded;           /* ranks must be sharing GPUs, but it is not known which */
};

struct job {
    const struct facts *facts;
    struct gpu_pool pool;
    struct peers peers;
    enum parts parts;        /* the launch's, unless options say what each rank needs */
    bool follows_cpus;       /* ranks keep CPUs that all know, and take the GPUs next to them */
    unsigned speaker;        /* the rank that reports the node's faults */
    enum visible visible;    /* never VISIBLE_DEFAULT */
    unsigned gpus_per_rank;  /* 0 on a node without GPUs */
    const char *keep_reason; /* why ranks keep the CPUs they have, or NULL */
    bool cpus_passed_over;   /* --cpus names none of those */
    bool in_turn;            /* rank r takes set r mod their count */
    bool leaves_turn;        /* but this one takes another, and other cores with it */
    bool splits;             /* ranks that share a GPU get parts of it */
    unsigned overlap;        /* and each may use so many times its part */

    /* Need r is rank r, unless the problem has other ranks: then only own_need is sure to be a
     * rank. For a lease, the needs are the slots. */
    struct problem problem;
    struct plan plan;
    struct notes notes;
};

/* Places every rank that the facts tell of, without a system call. Under --strict a warning about
 * any rank is a failure. The caller frees *job with job_free(), also after a failure. */
bool job_plan(struct job *job, const struct facts *facts, struct error *err);
void job_free(struct job *job);

/* Adds the notes of kind NOTE_ADVICE, which a silent launch has no use for. */
void job_advise(struct job *job);

/* The GPUs that a need gets, as places in the machine. Returns how many. */
static inline unsigned job_gpus(const struct job *job, unsigned need, const uint16_t **gpus)
{
    const struct gpu_set set = problem_set(&job->problem, job->plan.ranks[need].gpu_set);

    *gpus = &job->problem.sets.members.at[set.first];
    return set.count;
}

/* The CPUs that a need gets, and how many cores they belong to. */
struct idset job_cpus(const struct job *job, unsigned need, unsigned *cores);

/* The share that a need has of `gpu`; its count is 0 if the GPU is not split. */
struct cu_share job_cu_share(const struct job *job, unsigned need, const struct gpu *gpu);

/* Those that this process can use, whatever the variables say. */
struct gpu_list gpu_list_of_vendor(const struct machine *machine, unsigned vendor);
