/* The planner. It makes no system call and reads no variable but the job's presets. */
#pragma once

#include "job/job.h"
#include "machine/machine.h"
#include "plan/notes.h"
#include "plan/request.h"
#include "program/program.h"

/* Borrowed by the plan, so they outlive it. */
struct facts {
    const struct machine *machine;
    const struct job *job;
    const struct request *request;
    const struct program *program;
};

/* GPUs by their places in machine->gpus. */
struct gpu_list {
    unsigned count;
    uint16_t at[MAX_GPUS];
};

/* The GPUs that ranks may be given, all of one vendor. */
struct pool {
    enum vendor vendor;
    struct gpu_list gpus;
    unsigned listed;        /* how many the variables leave, before gpurun's own narrowing */
    struct gpu_list agents; /* AMD: what ROCR_VISIBLE_DEVICES leaves; HSA_CU_MASK counts these */
    const char *cu_mask;    /* AMD: the preset HSA_CU_MASK, or NULL */

    /* The variable names GPUs in a way that only the runtime can resolve. Each name is given some
     * GPU of its kind, by its place in the machine, and is passed on as it is. */
    bool anonymous;
    struct text names[MAX_GPUS];
};

enum { NO_NIC = UINT16_MAX };

/* One rank. Its GPUs are plan->row_gpus[first_gpu] and the gpus_per_row - 1 after it, and its cores
 * are likewise in plan->row_cores. */
struct row {
    unsigned first_gpu;
    unsigned slot, sharers;          /* it is number `slot` of the ranks known to be on its GPUs */
    unsigned first_core, core_count; /* no cores: it keeps the mask it has */
    unsigned nic;                    /* a place in machine->nics, or NO_NIC */
};

struct plan {
    struct facts facts;
    struct pool pool;
    enum visible visible; /* never VISIBLE_DEFAULT */

    /* Row r is rank r, unless ranks have lists of GPUs of their own or their number is unknown:
     * then there is no plan of the whole node, and only own_row is sure to be a rank. */
    struct row *rows;
    unsigned row_count, own_row;
    bool whole_node;

    unsigned gpus_per_row; /* 0 on a node without GPUs */
    struct gpu_list row_gpus;
    bool splits;  /* rows that share a GPU get parts of it */
    bool crowded; /* ranks must be sharing GPUs, but it is not known which */

    struct idset cpus;  /* the pool of CPUs, after --cpus and --no-smt */
    unsigned cores;     /* how many cores they belong to */
    struct idset numas; /* and the places of those cores' NUMA nodes in the topology */
    uint16_t *row_cores;

    struct notes notes;
};

/* Places every rank of the node. Pure: ranks agree because equal facts give equal plans. Under
 * request->strict a warning about any rank is a failure. The caller frees *plan with plan_free(),
 * also after a failure. */
bool plan_make(struct plan *plan, struct facts facts, struct error *err);
void plan_free(struct plan *plan);

/* Adds the notes of kind NOTE_ADVICE, which a silent launch has no use for. */
void plan_advise(struct plan *plan);

/* The CPUs that a row has in the pool, and how many cores they belong to. */
struct idset plan_row_cpus(const struct plan *plan, unsigned row);
static inline unsigned plan_row_cores(const struct plan *plan, unsigned row)
{
    return plan->rows[row].core_count ? plan->rows[row].core_count : plan->cores;
}

/* The nth GPU of a row, as its place in the machine and as itself. */
static inline unsigned plan_gpu_at(const struct plan *plan, unsigned row, unsigned nth)
{
    return plan->row_gpus.at[plan->rows[row].first_gpu + nth];
}

static inline const struct gpu *plan_gpu(const struct plan *plan, unsigned row, unsigned nth)
{
    return &plan->facts.machine->gpus[plan_gpu_at(plan, row, nth)];
}
