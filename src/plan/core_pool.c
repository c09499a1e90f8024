#include "plan/core_pool.h"

unsigned core_pool_threads(const struct core_pool *pool, unsigned core)
{
    const struct topology *topology = pool->topology;
    const uint16_t *os_cpus = &topology->os_cpus[topology->cores[core].first_thread];
    unsigned count = 0;

    for (unsigned thread = 0; thread < topology->cores[core].threads; thread++)
        count += idset_has(pool->cpus, os_cpus[thread]);
    return count;
}

void core_pool_make(struct core_pool *pool, const struct topology *topology,
                    const struct idset *cpus)
{
    pool->topology = topology;
    pool->cpus = cpus;
    pool->count = pool->most_threads = 0;
    for (unsigned core = 0; core < topology->count.cores; core++) {
        unsigned threads = core_pool_threads(pool, core);

        if (threads > 0)
            pool->cores[pool->count++] = (uint16_t)core;
        pool->most_threads = MAX(pool->most_threads, threads);
    }
}

unsigned core_pool_count(const struct core_pool *pool, struct core_span span)
{
    unsigned count = 0;

    for (unsigned core = span.first; span_has(span, core); core++)
        count += core_pool_threads(pool, core) > 0;
    return count;
}
