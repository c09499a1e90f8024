/* The cores that a plan may deal. */
#pragma once

#include "machine/topology.h"

/* The cores that have a CPU in a set, in the topology's order. */
struct core_pool {
    const struct topology *topology;
    const struct idset *cpus;
    unsigned count;
    unsigned most_threads; /* that one core has in the set */
    uint16_t cores[IDSET_LIMIT];
};

void core_pool_make(struct core_pool *pool, const struct topology *topology,
                    const struct idset *cpus);

/* How many of the pool's cores are in the span. */
unsigned core_pool_count(const struct core_pool *pool, struct core_span span);

/* How many of the core's CPUs are in the pool. */
unsigned core_pool_threads(const struct core_pool *pool, unsigned core);
