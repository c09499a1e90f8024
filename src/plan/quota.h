/* How many cores each claim gets from each part of the node, before any core is named. */
#pragma once

#include "plan/cores.h"

/* How far a core is from a claim. Beyond COST_FAR it grows with the NUMA distance. */
enum { COST_WIRED, COST_SAME_NUMA, COST_UNKNOWN, COST_FAR };

unsigned claim_cost(const struct topology *topology, const struct claim *claim, unsigned core);

/* Neighbours in the pool that every claim finds equally near. */
struct cell {
    unsigned first, count; /* places in the pool */
    unsigned free;
    unsigned least_cost; /* to any claim */
};

struct stake {
    unsigned cost, taken;
};

struct quota {
    const struct claim *claims;
    unsigned claim_count, cell_count;
    struct cell *cells;
    struct stake *stakes;
    unsigned held[MAX_GPUS]; /* by claim */
};

static inline struct stake *quota_stake(const struct quota *quota, unsigned claim, unsigned cell)
{
    return &quota->stakes[claim * quota->cell_count + cell];
}

/* Each rank gets `each` cores, the nearest there are. Then, with `all`, ranks get one more until
 * none is left; otherwise claims get those of their own NUMA nodes. With fewer cores than ranks,
 * `each` is 0 and the counts are of ranks. The caller frees *quota, also after a failure. */
bool quota_make(struct quota *quota, const struct core_pool *pool, const struct claim *claims,
                unsigned claim_count, unsigned each, bool all, struct error *err);
void quota_free(struct quota *quota);

/* On a shared node the job's CPUs need not lie where its GPUs do, and a threaded rank would crawl
 * on the one or two near cores. Returns how many cores every rank should get first, or 1 if nobody
 * is starved: left with no near core, or with a quarter or less of that many. `fair` is an even
 * part of the pool. */
unsigned quota_against_starving(const struct quota *quota, const struct topology *topology,
                                unsigned fair);
