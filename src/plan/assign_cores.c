/* Gives each rank its cores, once it has its GPUs. */
#include "plan/steps.h"

/* Sorted, these keys put ranks that are alike next to each other, in the order of their needs. */
enum { NEED_BITS = 16 };

static uint64_t rank_key(const struct need *need, const struct rank_plan *rank, unsigned index)
{
    uint64_t group = (uint64_t)rank->gpu_set << 32 | (uint64_t)need->request.cores << 16;

    return (group | need->request.cpus) << NEED_BITS | index;
}

static int key_compare(const void *first, const void *second)
{
    const uint64_t *a = first, *b = second;

    return (*a > *b) - (*a < *b);
}

static struct rank_group group_of(const struct problem *problem, const struct plan *plan,
                                  unsigned index)
{
    const struct gpu_set set = problem_set(problem, plan->ranks[index].gpu_set);

    return (struct rank_group){&problem->sets.near[set.first], set.count, 0,
                               problem->needs[index].request};
}

/* Divides the pool among the ranks that have that set of GPUs, or with ANY_GPUS among all. */
static bool divide_pool(struct plan *plan, const struct problem *problem,
                        const struct core_pool *pool, unsigned set, bool all)
{
    AUTO_FREE uint64_t *keys = calloc(problem->need_count, sizeof *keys);
    AUTO_FREE struct rank_group *groups = calloc(problem->need_count, sizeof *groups);
    AUTO(core_owners) owners = {0};
    unsigned ranks = 0, count = 0;

    if (!keys || !groups)
        return false;
    for (unsigned i = 0; i < problem->need_count; i++)
        if (set == ANY_GPUS || plan->ranks[i].gpu_set == set)
            keys[ranks++] = rank_key(&problem->needs[i], &plan->ranks[i], i);
    qsort(keys, ranks, sizeof *keys, key_compare);
    for (unsigned n = 0; n < ranks; n++) {
        if (n == 0 || keys[n] >> NEED_BITS != keys[n - 1] >> NEED_BITS)
            groups[count++] = group_of(problem, plan, (uint16_t)keys[n]);
        groups[count - 1].ranks++;
    }
    if (!core_owners_find(&owners, pool, groups, count, all))
        return false;
    for (unsigned n = 0; n < ranks; n++) {
        struct rank_plan *rank = &plan->ranks[(uint16_t)keys[n]];
        const struct rank_group group = group_of(problem, plan, (uint16_t)keys[n]);

        rank->first_core = owners.first[n];
        rank->core_count = owners.first[n + 1] - owners.first[n];
        rank->is_far = core_owners_is_far(&owners, n, pool->topology, &group);
    }
    plan->fewest_cores = owners.fewest_cores;
    plan->cores = owners.cores;
    owners.cores = NULL;
    return true;
}

bool assign_cores(struct plan *plan, const struct problem *problem)
{
    struct rank_plan *own = &plan->ranks[problem->own_need];
    AUTO(core_pool) part = {0};
    struct idset cpus;

    if (!problem->others.exist || problem->others.ranks == 0)
        return divide_pool(plan, problem, &problem->cores, ANY_GPUS, problem->uses_all_cores);
    if (!other_ranks_divide(problem, &problem->sets.at[own->gpu_set], &plan->division, &cpus) ||
        !core_pool_make(&part, problem->cores.topology, &cpus))
        return false;
    if (plan->division == DIVISION_BY_GPU)
        return divide_pool(plan, problem, &part, own->gpu_set, true);
    own->core_count = part.count;
    plan->cores = part.cores;
    part.cores = NULL;
    return true;
}
