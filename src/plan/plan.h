/* The planner. It makes no system call, so ranks agree: equal problems give equal plans. */
#pragma once

#include "plan/problem.h"

enum { NO_NIC = UINT16_MAX };

/* What the rank of one need gets. */
struct rank_plan {
    unsigned gpu_set;                /* a place in the problem's sets, or NO_GPUS */
    unsigned slot, sharers;          /* it is number `slot` of the ranks on that set */
    unsigned first_core, core_count; /* in the plan's `cores`; none: it keeps the CPUs it has */
    bool is_far;                     /* none of them is in a NUMA node of its GPUs */
    unsigned nic;                    /* a place in machine->nics, or NO_NIC */
};

/* How the node's cores were divided between the problem's ranks and the others. */
enum core_division { DIVISION_NONE, DIVISION_BY_GPU, DIVISION_BY_RANK, DIVISION_UNSAFE };

struct plan {
    struct rank_plan *ranks; /* one for each need */
    uint16_t *cores;
    enum core_division division;
    unsigned fewest_cores; /* if above 1: each rank got this many first, though it asked for none */
};

/* Fails only if memory runs out. The caller frees *plan with plan_free(), also then. */
bool plan_make(struct plan *plan, const struct problem *problem, struct error *err);
void plan_free(struct plan *plan);

/* Rank `slot` of the `sharers` on a GPU, which may each use `overlap` times their part. */
struct sharing {
    unsigned slot, sharers, overlap;
    const unsigned *weights; /* one for each, or NULL for equal parts */
};

struct cu_share {
    struct idset cus;
    unsigned count; /* 0 if the GPU has too few grains, or equal shares would each be all of it */
};

/* The shader engine with the fewest CUs sets a kernel's speed, so whole rows of CUs are given out
 * first and the grains that are left after them. */
struct cu_share cu_share(const struct gpu *gpu, struct sharing sharing);

/* A set of places in machine->nics. */
typedef uint64_t nic_set;

/* The cards that are nearest to a GPU; all of them if its locality is unknown. */
nic_set nic_nearest(const struct machine *machine, const struct gpu *gpu);

/* Ranks must all be on one fabric. Beside Slingshot, an InfiniBand card leads to storage. */
enum nic_kind nic_fabric(const struct machine *machine);
