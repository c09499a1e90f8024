/* Gives each rank its set of GPUs, and its place among the ranks of that set. */
#include "plan/steps.h"

#include <string.h>

/* What a set is judged by, in this order, when only some can have one more rank. */
enum { LACKS_CORES, LOOSENESS, ON_PACKAGE, ON_NUMA, ON_SOCKET, LACKS_WIRED_CORES, CRITERIA };

/* A set of GPUs, as ranks are counted onto it. */
struct load {
    unsigned ranks, weight;
    unsigned physical, numa, socket; /* of its first GPU */
    int room;                        /* cores in its NUMA node that no rank needs yet */
    bool is_next;                    /* it is among those to choose from */
    unsigned char penalty[CRITERIA];
};

static struct load load_start(const struct problem *problem, struct gpu_set set)
{
    const struct machine *machine = problem->machine;
    const uint16_t *gpus = &problem->sets.members.at[set.first];
    const struct core_span near = problem->sets.near[set.first];
    const struct core *core = &machine->topology.cores[near.first];
    struct load load = {
        .physical = machine->gpus[gpus[0]].physical,
        .numa = near.count ? core->numa : UINT_MAX,
        .socket = near.count ? core->socket : UINT_MAX,
        .room = INT_MAX,
        .is_next = true,
        .penalty[LOOSENESS] = set.looseness,
    };

    for (unsigned nth = 0; nth < set.count; nth++)
        load.weight += machine->gpus[gpus[nth]].cus;
    return load;
}

static int count_cores(const struct core_pool *pool, struct core_span span)
{
    int count = 0;

    for (unsigned core = span.first; span_has(span, core); core++)
        count += core_pool_threads(pool, core) > 0;
    return count;
}

static void count_near_cores(const struct problem *problem, struct load *loads)
{
    const struct core_pool *pool = &problem->cores;

    for (unsigned set = 0; set < problem->sets.count; set++) {
        struct core_span near = problem->sets.near[problem->sets.at[set].first];

        if (near.count == 0)
            continue;
        loads[set].room = count_cores(pool, topology_numa_span(pool->topology, near));
        loads[set].penalty[LACKS_WIRED_CORES] = count_cores(pool, near) == 0;
        for (unsigned other = 0; other < problem->sets.count; other++)
            if (loads[other].numa == loads[set].numa)
                loads[set].room -= (int)loads[other].ranks;
    }
}

/* Gives one more rank to the best of the sets that are next. */
static void spread_one(struct load *loads, unsigned count)
{
    struct load *best = loads;

    for (struct load *load = loads; load < loads + count; load++) {
        load->penalty[LACKS_CORES] = load->room <= 0;
        if (load->is_next && (!best->is_next || memcmp(load->penalty, best->penalty, CRITERIA) < 0))
            best = load;
    }
    best->ranks++;
    best->is_next = false;
    for (struct load *load = loads; load < loads + count; load++) {
        if (load->physical == best->physical)
            load->penalty[ON_PACKAGE]++;
        if (load->numa == best->numa) {
            load->penalty[ON_NUMA]++;
            load->room--;
        }
        if (load->socket == best->socket)
            load->penalty[ON_SOCKET]++;
    }
}

/* Finds and counts the sets that would leave each of their ranks the most CUs with one more. */
static unsigned find_next(struct load *loads, unsigned count)
{
    const struct load *best = loads;
    unsigned found = 0;

    for (const struct load *load = loads; load < loads + count; load++)
        if ((uint64_t)load->weight * (best->ranks + 1) > (uint64_t)best->weight * (load->ranks + 1))
            best = load;
    for (struct load *load = loads; load < loads + count; load++)
        found += load->is_next = (uint64_t)load->weight * (best->ranks + 1) ==
                                 (uint64_t)best->weight * (load->ranks + 1);
    return found;
}

/* How many of that many ranks each set gets. */
static void count_ranks(const struct problem *problem, unsigned ranks, unsigned *ranks_on)
{
    const unsigned count = problem->sets.count;
    struct load loads[MAX_GPUS];
    bool weights_known = true;

    for (unsigned set = 0; set < count; set++) {
        loads[set] = load_start(problem, problem->sets.at[set]);
        weights_known &= loads[set].weight > 0;
    }
    for (unsigned set = 0; set < count && !weights_known; set++)
        loads[set].weight = 1;
    for (unsigned next = count; next <= ranks; next = find_next(loads, count)) {
        for (unsigned set = 0; set < count; set++)
            loads[set].ranks += loads[set].is_next;
        ranks -= next;
    }
    /* Ranks that keep their CPUs have different ones, which must not sway their choice of GPUs. */
    if (ranks > 0 && (!problem->keeps_cpus || problem->others.ranks == 1))
        count_near_cores(problem, loads);
    for (; ranks > 0; ranks--)
        spread_one(loads, count);
    for (unsigned set = 0; set < count; set++)
        ranks_on[set] = loads[set].ranks;
}

/* Gives each pinned rank that has no set yet the least loaded one within that cost, among those
 * with fewer than `most` ranks. Returns how many of `left` were not given out. */
static unsigned follow_cores(struct plan *plan, const struct problem *problem, unsigned *ranks_on,
                             const unsigned *most, unsigned left, unsigned cost)
{
    const struct gpu_sets *sets = &problem->sets;

    for (unsigned i = 0; i < problem->need_count && left > 0; i++) {
        const struct need *need = &problem->needs[i];
        unsigned best = NO_GPUS;

        for (unsigned set = 0;
             need->gpu_set == ANY_GPUS && plan->ranks[i].gpu_set == NO_GPUS && set < sets->count;
             set++) {
            const struct rank_group group = {&sets->near[sets->at[set].first],
                                             .gpus = sets->at[set].count};

            if (ranks_on[set] < most[set] && (best == NO_GPUS || ranks_on[set] < ranks_on[best]) &&
                core_cost(problem->cores.topology, &group, need->pinned.first) <= cost)
                best = set;
        }
        if (best != NO_GPUS) {
            ranks_on[plan->ranks[i].gpu_set = best]++;
            left--;
        }
    }
    return left;
}

/* Ranks that cannot move take the GPUs next to them. Where sets have equal counts to within one,
 * any of them may have the one more. */
static void assign_to_pinned(struct plan *plan, const struct problem *problem, unsigned *counts)
{
    static const unsigned costs[] = {COST_WIRED, COST_SAME_NUMA, UINT_MAX};
    const unsigned sets = problem->sets.count;
    unsigned ranks_on[MAX_GPUS] = {0}, more[MAX_GPUS], least = UINT_MAX, most = 0, odd = 0;

    for (unsigned set = 0; set < sets; set++) {
        least = MIN(least, counts[set]);
        most = MAX(most, counts[set]);
    }
    for (unsigned set = 0; set < sets; set++) {
        if (most <= least + 1) {
            odd += counts[set] - least;
            counts[set] = least;
        }
        more[set] = counts[set] + 1;
    }
    for (size_t i = 0; i < LENGTH(costs); i++) {
        follow_cores(plan, problem, ranks_on, counts, UINT_MAX, costs[i]);
        for (size_t j = 0; i > 0 && j <= i; j++)
            odd = follow_cores(plan, problem, ranks_on, more, odd, costs[j]);
    }
}

void assign_gpus(struct plan *plan, const struct problem *problem)
{
    unsigned open[MAX_GPUS], sharers[NO_GPUS + 1] = {0}, free_ranks = 0;

    if (problem->sets.count == 0)
        return;
    for (unsigned i = 0; i < problem->need_count; i++)
        free_ranks += problem->needs[i].gpu_set == ANY_GPUS;
    count_ranks(problem, free_ranks, open);
    if (problem->keeps_cpus && problem->needs->pinned.count > 0)
        assign_to_pinned(plan, problem, open);
    for (unsigned i = 0, next = 0; i < problem->need_count; i++) {
        unsigned set =
            plan->ranks[i].gpu_set == NO_GPUS ? problem->needs[i].gpu_set : plan->ranks[i].gpu_set;

        if (set == ANY_GPUS) {
            while (open[next %= problem->sets.count] == 0)
                next++;
            open[set = next]--;
            next += problem->cyclic;
        }
        plan->ranks[i].gpu_set = set;
        plan->ranks[i].slot = sharers[set]++;
    }
    for (struct rank_plan *rank = plan->ranks; rank < plan->ranks + problem->need_count; rank++)
        if (rank->gpu_set != NO_GPUS)
            rank->sharers = sharers[rank->gpu_set];
}
