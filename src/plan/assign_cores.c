/* Gives each rank its cores, once it has its GPUs. */
#include "plan/steps.h"

/* Sorted, these keys put ranks that are alike next to each other, in the order of their needs. */
enum { NEED_BITS = 16 };

static uint64_t rank_key(const struct need *need, const struct rank_plan *rank, unsigned index)
{
    uint64_t group = ((uint64_t)rank->gpu_set << 1 | need->request.is_exact) << 32 |
                     (uint64_t)need->request.cores << 16;

    return (group | need->request.cpus) << NEED_BITS | index;
}

static int key_compare(const void *first, const void *second)
{
    return COMPARE(*(const uint64_t *)first, *(const uint64_t *)second);
}

static struct rank_group group_of(const struct problem *problem, const struct plan *plan,
                                  unsigned index)
{
    const struct gpu_set set = problem_set(problem, plan->ranks[index].gpu_set);

    return (struct rank_group){&problem->sets.near[set.first], set.count, 0,
                               problem->needs[index].request};
}

/* Appends to the own rank's cores, which are the last of the plan's, those of the others that cost
 * least. Returns how many of `wanted` it still lacks. */
static unsigned take_nearest(struct plan *plan, struct rank_plan *own,
                             const struct topology *topology, const struct rank_group *group,
                             const uint16_t *cores, unsigned count, unsigned wanted)
{
    for (unsigned cost = 0, next; wanted > 0 && cost < UINT_MAX; cost = next) {
        next = UINT_MAX;
        for (unsigned i = 0; i < count && wanted > 0; i++) {
            const unsigned its = core_cost(topology, group, cores[i]);

            if (its > cost)
                next = MIN(next, its);
            if (its == cost) {
                plan->cores[own->first_core + own->core_count++] = cores[i];
                wanted--;
            }
        }
    }
    return wanted;
}

/* Follows problem->own_cores. The own rank is number `n` of the `ranks` that have the plan's first
 * `used` cores. The idle cores are divided alike by every rank that wants any. */
static bool fit_own_rank(struct plan *plan, const struct problem *problem,
                         const struct core_pool *pool, struct rank_group *groups, unsigned count,
                         unsigned n, unsigned used)
{
    const struct rank_group group = group_of(problem, plan, problem->own_need);
    struct rank_plan *own = &plan->ranks[problem->own_need];
    const struct rank_plan had = *own;
    struct idset idle = pool->cpus, taken = {0};
    AUTO(core_owners) spare = {0};
    AUTO(core_pool) rest = {0};
    unsigned near = 0;
    uint16_t *cores = reallocarray(plan->cores, used + pool->count, sizeof *cores);

    if (!cores)
        return false;
    plan->cores = cores;
    for (unsigned i = 0; i < had.core_count; i++)
        near += core_cost(pool->topology, &group, cores[had.first_core + i]) < COST_FAR;
    own->first_core = used;
    own->core_count = 0;
    const unsigned kept = problem->own_cores_are_exact ? 0
                          : plan->fewest_cores > 1     ? near
                                                       : had.core_count;
    unsigned wanted = take_nearest(plan, own, pool->topology, &group, &cores[had.first_core],
                                   had.core_count, MAX(problem->own_cores, kept));

    for (unsigned i = 0; i < used; i++)
        topology_add_cpus(pool->topology, (struct core_span){cores[i], 1}, &taken);
    idset_subtract(&idle, &taken);
    for (unsigned i = 0; i < count; i++)
        groups[i].request = (struct core_request){0};
    if (!core_pool_make(&rest, pool->topology, &idle))
        return false;
    if (wanted == 0 || rest.count < problem->need_count)
        return true;
    if (!core_owners_find(&spare, &rest, groups, count, true))
        return false;
    take_nearest(plan, own, pool->topology, &group, &spare.cores[spare.first[n]],
                 spare.first[n + 1] - spare.first[n], wanted);
    return true;
}

/* Divides the pool among the ranks that have that set of GPUs, or with ANY_GPUS among all that have
 * no cores yet. */
static bool divide_pool(struct plan *plan, const struct problem *problem,
                        const struct core_pool *pool, unsigned set, bool all)
{
    AUTO_FREE uint64_t *keys = calloc(problem->need_count, sizeof *keys);
    AUTO_FREE struct rank_group *groups = calloc(problem->need_count, sizeof *groups);
    AUTO(core_owners) owners = {0};
    unsigned ranks = 0, count = 0, own = 0;

    if (!keys || !groups)
        return false;
    for (unsigned i = 0; i < problem->need_count; i++)
        if (set == ANY_GPUS ? plan->ranks[i].core_count == 0 : plan->ranks[i].gpu_set == set)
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

        own = (uint16_t)keys[n] == problem->own_need ? n : own;
        rank->first_core = owners.first[n];
        rank->core_count = owners.first[n + 1] - owners.first[n];
        rank->is_far = core_owners_is_far(&owners, n, pool->topology, &group);
    }
    plan->fewest_cores = owners.fewest_cores;
    plan->cores = owners.cores;
    owners.cores = NULL;
    return set != ANY_GPUS || problem->own_cores == 0 ||
           (problem->needs[problem->own_need].request.is_exact && !problem->own_cores_are_exact) ||
           fit_own_rank(plan, problem, pool, groups, count, own, owners.first[ranks]);
}

/* Pinned ranks get their cores, and the others divide the rest, unless that is too little. */
static bool divide_around_pinned(struct plan *plan, const struct problem *problem)
{
    const struct topology *topology = problem->cores.topology;
    struct idset cpus = problem->cores.cpus, taken = {0};
    AUTO(core_pool) rest = {0};
    unsigned pinned = 0, least = 0, used = 0;

    for (const struct need *need = problem->needs; need < problem->needs + problem->need_count;
         need++) {
        topology_add_cpus(topology, need->pinned, &taken);
        pinned += need->pinned.count;
        least += need->pinned.count ? 0 : need->request.is_exact ? need->request.cores : 1;
    }
    idset_subtract(&cpus, &taken);
    if (pinned > 0 && !core_pool_make(&rest, topology, &cpus))
        return false;
    if (least == 0 || least > rest.count)
        return divide_pool(plan, problem, &problem->cores, ANY_GPUS, problem->uses_all_cores);
    for (unsigned i = 0; i < problem->need_count; i++)
        plan->ranks[i].core_count = problem->needs[i].pinned.count;
    if (!divide_pool(plan, problem, &rest, ANY_GPUS, problem->uses_all_cores))
        return false;
    for (unsigned i = 0; i < problem->need_count; i++)
        used = MAX(used, plan->ranks[i].first_core + plan->ranks[i].core_count);
    uint16_t *cores = reallocarray(plan->cores, used + pinned, sizeof *cores);

    if (!cores)
        return false;
    plan->cores = cores;
    for (unsigned i = 0; i < problem->need_count; i++) {
        const struct core_span span = problem->needs[i].pinned;

        if (span.count > 0)
            plan->ranks[i].first_core = used;
        for (uint16_t core = span.first; span_has(span, core); core++)
            cores[used++] = core;
    }
    return true;
}

bool assign_cores(struct plan *plan, const struct problem *problem)
{
    struct rank_plan *own = &plan->ranks[problem->own_need];
    AUTO(core_pool) part = {0};
    struct idset cpus;

    if (!problem->others.exist || problem->others.ranks == 0)
        return divide_around_pinned(plan, problem);
    if (!other_ranks_divide(problem, &problem->sets.at[own->gpu_set], &plan->division, &cpus) ||
        !core_pool_make(&part, problem->cores.topology, &cpus))
        return false;
    if (plan->division == DIVISION_BY_GPU)
        return divide_pool(plan, problem, &part, own->gpu_set, true);
    const struct rank_group group = group_of(problem, plan, problem->own_need);

    own->is_far = part.count > 0;
    for (unsigned i = 0; i < part.count; i++)
        own->is_far &= core_cost(part.topology, &group, part.cores[i]) >= COST_FAR;
    own->core_count = part.count;
    plan->cores = part.cores;
    part.cores = NULL;
    return true;
}
