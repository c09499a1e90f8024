/* Deals a pool of cores to ranks that want to be near their GPUs. */
#pragma once

#include "machine/machine.h"
#include "plan/core_pool.h"

/* The ranks that have the same GPUs, and the cores that each of those is wired to. */
struct claim {
    const struct core_span *near;
    unsigned gpus, ranks;
};

unsigned claims_count_ranks(const struct claim *claims, unsigned count);

/* What each rank asks for. */
struct demand {
    unsigned cpus, cores;
    bool all; /* leave no core idle */
};

/* The fewest of the pool's cores that can meet it. */
unsigned demand_cores(struct demand demand, const struct core_pool *pool);

/* Ranks are counted claim by claim: number n has cores[first[n]] up to cores[first[n + 1]]. */
struct deal {
    unsigned *first;
    uint16_t *cores;
    unsigned against_starving; /* if above 1: each got this many first, though it asked for none */
};

/* The pool has a core, and each of at most MAX_GPUS claims a rank. The caller frees *deal with
 * deal_free(), also after a failure. */
bool deal_make(struct deal *deal, const struct core_pool *pool, const struct claim *claims,
               unsigned claim_count, struct demand demand, struct error *err);
void deal_free(struct deal *deal);

/* Whether rank number n, of that claim, has a core in a NUMA node of its GPUs or cannot know. */
bool deal_is_near(const struct deal *deal, unsigned n, const struct topology *topology,
                  const struct claim *claim);
