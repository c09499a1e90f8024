/* Ranks that came with lists of GPUs of their own. None of them sees the whole node, so each takes
 * cores by a division that all arrive at. */
#include "plan/steps.h"

static void add_cpus_of(const struct core_owners *owners, unsigned n, const struct core_pool *pool,
                        struct idset *cpus)
{
    for (unsigned i = owners->first[n]; i < owners->first[n + 1]; i++)
        topology_add_cpus(pool->topology, (struct core_span){owners->cores[i], 1}, cpus);
    idset_intersect(cpus, &pool->cpus);
}

/* Gives every GPU of the node cores of its own, whoever uses it. *cpus stays empty unless that
 * leaves enough near cores for everyone. */
static bool divide_by_gpu(const struct problem *problem, const struct gpu_set *own_set,
                          struct idset *cpus)
{
    const struct other_ranks *others = &problem->others;
    const struct node_gpus *node = &others->gpus;
    const struct core_pool *pool = &problem->cores;
    const unsigned for_rank = core_request_count(problem->needs[problem->own_need].request, pool);
    unsigned each = howmany(for_rank * others->most_per_set, own_set->count);
    const uint16_t *own_gpus = &problem->sets.members.at[own_set->first];
    struct rank_group groups[MAX_GPUS];
    AUTO(core_owners) owners = {0};

    /* Half of the cores, but near ones, beat all of them in another NUMA node. */
    if (others->are_misplaced && node->count > 0 && each <= 2 * (pool->count / node->count))
        each = MIN(each, pool->count / node->count);
    if (each == 0 || node->count == 0 || each > pool->count / node->count)
        return true;
    for (unsigned nth = 0; nth < own_set->count; nth++)
        if (node->place_of[own_gpus[nth]] == NOWHERE)
            return true;
    for (unsigned place = 0; place < node->count; place++)
        groups[place] = (struct rank_group){&node->near[place], 1, 1, {.cores = (uint16_t)each}};
    if (!core_owners_find(&owners, pool, groups, node->count, problem->uses_all_cores))
        return false;
    /* A pool that is not spread over the node was meant for fewer GPUs, which would lose cores to
     * those of other jobs. */
    for (unsigned place = 0; !others->use_all_gpus && place < node->count; place++)
        if (core_owners_is_far(&owners, place, pool->topology, &groups[place]))
            return true;
    for (unsigned nth = 0; nth < own_set->count; nth++)
        add_cpus_of(&owners, node->place_of[own_gpus[nth]], pool, cpus);
    return true;
}

/* Flux and most wrappers give rank r GPU r. No rank's own list may sway the division. */
static bool divide_by_rank(const struct problem *problem, struct idset *cpus)
{
    const struct other_ranks *others = &problem->others;
    const unsigned ranks = others->ranks, count = MAX(MIN(ranks, others->gpus.count), 1);
    struct rank_group groups[MAX_GPUS];
    AUTO(core_owners) owners = {0};

    for (unsigned i = 0; i < count; i++)
        groups[i] = (struct rank_group){&others->gpus.near[i], MIN(others->gpus.count, 1),
                                        (i + 1) * ranks / count - i * ranks / count,
                                        problem->needs[problem->own_need].request};
    if (!core_owners_find(&owners, &problem->cores, groups, count, problem->uses_all_cores))
        return false;
    add_cpus_of(&owners, others->own_rank, &problem->cores, cpus);
    return true;
}

bool other_ranks_divide(const struct problem *problem, const struct gpu_set *own_set,
                        enum core_division *division, struct idset *cpus)
{
    *cpus = (struct idset){0};
    if (!divide_by_gpu(problem, own_set, cpus))
        return false;
    *division = idset_count(cpus) > 0        ? DIVISION_BY_GPU
                : problem->others.are_placed ? DIVISION_UNSAFE
                                             : DIVISION_BY_RANK;
    return *division != DIVISION_BY_RANK || divide_by_rank(problem, cpus);
}
