#include "plan/steps.h"

bool plan_make(struct plan *plan, const struct problem *problem, struct error *err)
{
    *plan = (struct plan){.ranks = calloc(problem->need_count, sizeof *plan->ranks)};
    if (!plan->ranks)
        return fail_memory(err);
    for (unsigned i = 0; i < problem->need_count; i++)
        plan->ranks[i] = (struct rank_plan){NO_GPUS, .sharers = 1, .nic = NO_NIC};
    assign_gpus(plan, problem);
    if (!problem->keeps_cpus && !assign_cores(plan, problem))
        return fail_memory(err);
    if (problem->assigns_nics)
        assign_nics(plan, problem);
    return true;
}

void plan_free(struct plan *plan)
{
    free(plan->ranks);
    free(plan->cores);
}

unsigned core_pool_threads(const struct core_pool *pool, unsigned core)
{
    return topology_count_threads(pool->topology, core, &pool->cpus);
}

bool core_pool_make(struct core_pool *pool, const struct topology *topology,
                    const struct idset *cpus)
{
    uint16_t *cores = pool->cores ? pool->cores : calloc(topology->count.cores, sizeof *cores);

    *pool = (struct core_pool){topology, *cpus, .cores = cores};
    for (unsigned core = 0; cores && core < topology->count.cores; core++) {
        unsigned threads = core_pool_threads(pool, core);

        if (threads > 0)
            cores[pool->count++] = (uint16_t)core;
        pool->most_threads = MAX(pool->most_threads, threads);
    }
    return cores;
}

void core_pool_free(struct core_pool *pool)
{
    free(pool->cores);
}

unsigned core_request_count(struct core_request request, const struct core_pool *pool)
{
    return MAX(MAX(howmany(request.cpus, MAX(pool->most_threads, 1)), request.cores), 1);
}
