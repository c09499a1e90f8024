#include "plan/dealt.h"

#include "plan/dealt_node.h"
#include "plan/dealt_slurm.h"
#include "plan/pool.h"

struct circle dealt_find_circle(struct plan *plan)
{
    const struct job *job = plan->facts.job;
    const struct circle everyone = {CIRCLE_NODE, .rank = job->rank, .ranks = job->ranks};
    const unsigned listed = plan->pool.listed;

    if (job->lists == LISTS_COMMON || plan->pool.gpus.count == 0)
        return everyone;
    if (job->lists == LISTS_SLURM)
        return dealt_slurm_gave_all(plan) ? everyone : dealt_slurm_find_circle(plan);
    /* Lists of several GPUs that are each rank's own would have to fit into the node. */
    unsigned total = node_gpus_count(plan);
    if (listed == total ||
        (job->lists == LISTS_UNPROVEN && listed > 1 && (uint64_t)listed * job->ranks > total))
        return everyone;
    plan->crowded = job->ranks > total;
    note_reason(&plan->notes,
                "no CUs are split: this rank sees %u of the node's %u GPUs, and %s or a wrapper "
                "may have given the other ranks others",
                listed, total, job->launcher);
    /* With a GPU for each rank in it, ranks end up apart whether they have one list or not. */
    return (struct circle){CIRCLE_UNKNOWN, .densest = job->ranks <= listed};
}

bool dealt_find_territory(const struct plan *plan, const struct core_pool *pool, unsigned densest,
                          struct demand demand, struct idset *cpus, struct error *err)
{
    const struct node_gpus node = node_gpus_list(plan);
    unsigned for_set = MIN(demand_cores(demand, pool), IDSET_LIMIT) * densest;
    struct demand each = {.cores = howmany(for_set, plan->gpus_per_row), .all = demand.all};
    struct claim claims[MAX_GPUS];
    struct idset territory = {0};
    AUTO(deal) deal = {0};

    *cpus = territory;
    if (node.count == 0 || plan->pool.anonymous || each.cores > pool->count / node.count)
        return true;
    for (unsigned place = 0; place < node.count; place++)
        claims[place] = (struct claim){&node.near[place], 1, 1};
    if (!deal_make(&deal, pool, claims, node.count, each, err))
        return false;
    /* A pool that is not spread over the node was meant for fewer GPUs, which would lose cores to
     * those of other jobs. */
    for (unsigned place = 0; plan->facts.job->step.gpus < node.count && place < node.count; place++)
        if (!deal_is_near(&deal, place, pool->topology, &claims[place]))
            return true;
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        unsigned place = node.place_of[plan_gpu_at(plan, plan->own_row, nth)];

        if (place == NOWHERE)
            return true;
        for (unsigned i = deal.first[place]; i < deal.first[place + 1]; i++)
            topology_add_cpus(pool->topology, (struct core_span){deal.cores[i], 1}, &territory);
    }
    idset_intersect(&territory, pool->cpus);
    *cpus = territory;
    return true;
}

bool dealt_split_by_rank(const struct plan *plan, const struct core_pool *pool,
                         struct demand demand, struct deal *deal, struct error *err)
{
    const struct node_gpus node = node_gpus_list(plan);
    const unsigned ranks = plan->facts.job->ranks, count = MAX(MIN(ranks, node.count), 1);
    struct claim claims[MAX_GPUS];

    /* Flux and most wrappers give rank r GPU r. No rank's own list may sway the division. */
    for (unsigned i = 0; i < count; i++)
        claims[i] = (struct claim){&node.near[i], MIN(node.count, 1),
                                   (i + 1) * ranks / count - i * ranks / count};
    return deal_make(deal, pool, claims, count, demand, err);
}
