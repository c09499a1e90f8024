/* How many cores each group of ranks gets from each part of the node. */
#include "plan/steps.h"

enum round { REQUESTED, ONE_MORE };

unsigned core_cost(const struct topology *topology, const struct rank_group *group, unsigned core)
{
    unsigned numa = topology->cores[core].numa, least = UINT_MAX;

    for (unsigned nth = 0; nth < group->gpus; nth++) {
        const struct core_span near = group->near[nth];

        if (!span_is_local(topology, near))
            continue;
        unsigned first = topology->cores[near.first].numa;
        unsigned last = topology->cores[near.first + near.count - 1].numa;
        unsigned cost = span_has(near, core) ? COST_WIRED
                        : numa >= first && numa <= last
                            ? COST_SAME_NUMA
                            : COST_FAR + topology_distance(topology, first, numa);
        least = MIN(least, cost);
    }
    return least == UINT_MAX ? COST_UNKNOWN : least;
}

/* The cores at which some group's cost can change. A span of several NUMA nodes stays whole, so
 * that its groups get neighbouring cores rather than a few from each node. */
static struct idset find_edges(const struct topology *topology, const struct core_counts *counts)
{
    struct idset edges = {0}, inside = {0};

    for (unsigned group = 0; group < counts->group_count; group++)
        for (unsigned nth = 0; nth < counts->groups[group].gpus; nth++) {
            const struct core_span near = counts->groups[group].near[nth];

            if (span_is_local(topology, near)) {
                idset_add(&edges, near.first);
                idset_add(&edges, near.first + near.count);
                idset_add_range(&inside, near.first, near.count);
            }
        }
    if (idset_count(&inside) > 0)
        for (unsigned core = 1; core < topology->count.cores; core++)
            if (topology->cores[core].numa != topology->cores[core - 1].numa &&
                !idset_has(&inside, core))
                idset_add(&edges, core);
    return edges;
}

static bool make_zones(struct core_counts *counts, const struct core_pool *pool)
{
    const struct idset edges = find_edges(pool->topology, counts);
    size_t most = idset_count(&edges) + 1;
    unsigned next_edge = 0;

    counts->zones = calloc(most, sizeof *counts->zones);
    counts->uses = calloc(most * counts->group_count, sizeof *counts->uses);
    counts->counts = calloc(counts->group_count, sizeof *counts->counts);
    if (!counts->zones || !counts->uses || !counts->counts)
        return false;
    for (unsigned place = 0; place < pool->count; place++) {
        if (pool->cores[place] >= next_edge) {
            counts->zones[counts->zone_count++] = (struct zone){place, .least_cost = UINT_MAX};
            next_edge = idset_next(&edges, pool->cores[place] + 1U);
        }
        counts->zones[counts->zone_count - 1].count++;
    }
    for (unsigned group = 0; group < counts->group_count; group++)
        for (unsigned i = 0; i < counts->zone_count; i++) {
            struct zone *zone = &counts->zones[i];
            unsigned cost =
                core_cost(pool->topology, &counts->groups[group], pool->cores[zone->first]);

            zone_use(counts, group, i)->cost = cost;
            zone->least_cost = MIN(zone->least_cost, cost);
        }
    return true;
}

static void take(struct core_counts *counts, unsigned group, unsigned zone, unsigned count)
{
    zone_use(counts, group, zone)->taken += count;
    counts->zones[zone].free -= count;
    counts->counts[group].held += count;
}

/* Of two zones that are equally near, the better is the one that other groups will miss least. */
static bool is_better(const struct core_counts *counts, unsigned group, unsigned a, unsigned b)
{
    unsigned cost_a = zone_use(counts, group, a)->cost, cost_b = zone_use(counts, group, b)->cost;
    const struct zone *zone_a = &counts->zones[a], *zone_b = &counts->zones[b];

    if (cost_a != cost_b)
        return cost_a < cost_b;
    if (zone_a->least_cost != zone_b->least_cost)
        return zone_a->least_cost > zone_b->least_cost;
    return zone_a->free > zone_b->free;
}

/* Takes up to `most` cores from the best zone that has any and costs no more than `limit`. */
static unsigned take_nearest(struct core_counts *counts, unsigned group, unsigned most,
                             unsigned limit)
{
    unsigned best = counts->zone_count;

    for (unsigned zone = 0; zone < counts->zone_count; zone++)
        if (counts->zones[zone].free > 0 && zone_use(counts, group, zone)->cost <= limit &&
            (best == counts->zone_count || is_better(counts, group, zone, best)))
            best = zone;
    if (best == counts->zone_count)
        return 0;
    unsigned count = MIN(most, counts->zones[best].free);
    take(counts, group, best, count);
    return count;
}

/* Groups take turns, one rank's cores at a time, until *left are gone. */
static void take_turns(struct core_counts *counts, enum round round, unsigned *left, unsigned limit)
{
    for (bool busy = true; busy;) {
        busy = false;
        for (unsigned group = 0; *left > 0 && group < counts->group_count; group++) {
            unsigned *missing = &counts->counts[group].missing[round];
            unsigned each = round == ONE_MORE ? 1 : counts->counts[group].each;
            unsigned got =
                *missing ? take_nearest(counts, group, (*missing - 1) % each + 1, limit) : 0;

            *missing -= got;
            *left -= got;
            busy |= got > 0;
        }
    }
}

/* Nobody goes further afield until all have what they can get nearer. The `odd` cores, of which a
 * rank gets one at most, are none that a request could have had in its own NUMA node. */
static void meet_requests(struct core_counts *counts, unsigned ranks_per_core, unsigned odd)
{
    static const unsigned limits[] = {COST_WIRED, COST_SAME_NUMA, UINT_MAX};

    for (unsigned zone = 0; zone < counts->zone_count; zone++)
        counts->zones[zone].free = counts->zones[zone].count * ranks_per_core;
    for (size_t i = 0; i < LENGTH(limits); i++) {
        take_turns(counts, REQUESTED, &(unsigned){UINT_MAX}, limits[i]);
        if (limits[i] > COST_WIRED)
            take_turns(counts, ONE_MORE, &odd, limits[i]);
    }
}

/* Sets what the ranks of a group are to get next. */
static void request(struct core_counts *counts, unsigned group, unsigned each)
{
    struct group_count *count = &counts->counts[group];

    count->each = each;
    count->missing[REQUESTED] = counts->groups[group].ranks * each;
    count->missing[ONE_MORE] = counts->groups[group].ranks;
}

static bool is_exact(const struct core_counts *counts, unsigned group)
{
    return counts->groups[group].request.is_exact;
}

/* A core that is left goes to the group with the fewest among those nearest to it. Groups of
 * unknown locality have no NUMA node to divide, and first get an even part of the pool. */
static void divide_surplus(struct core_counts *counts, unsigned even_part)
{
    for (unsigned group = 0; group < counts->group_count; group++)
        if (zone_use(counts, group, 0)->cost == COST_UNKNOWN && !is_exact(counts, group))
            request(counts, group, even_part - MIN(even_part, counts->counts[group].each));
    take_turns(counts, REQUESTED, &(unsigned){UINT_MAX}, COST_UNKNOWN);
    for (unsigned cost = COST_WIRED; cost < COST_FAR; cost++)
        for (unsigned zone = 0; zone < counts->zone_count; zone++)
            while (counts->zones[zone].free > 0) {
                unsigned chosen = counts->group_count, least = UINT_MAX;

                for (unsigned group = 0; group < counts->group_count; group++)
                    if (zone_use(counts, group, zone)->cost == cost && !is_exact(counts, group) &&
                        counts->counts[group].held < least) {
                        least = counts->counts[group].held;
                        chosen = group;
                    }
                if (chosen == counts->group_count)
                    break;
                take(counts, chosen, zone, 1);
            }
}

/* Each rank gets what it asks for, but at least `fewest`, the nearest there are. Then groups get
 * the rest of their own NUMA nodes. With `all`, or if that is too much, what the exact requests
 * leave is divided evenly. */
static void count_cores(struct core_counts *counts, const struct core_pool *pool, unsigned fewest,
                        bool all)
{
    uint64_t asked = 0, exact = 0;
    unsigned ranks = counts->ranks;

    for (unsigned group = 0; group < counts->group_count; group++) {
        counts->counts[group].held = 0;
        request(counts, group,
                MAX(core_request_count(counts->groups[group].request, pool), fewest));
        asked += counts->counts[group].missing[REQUESTED];
        if (is_exact(counts, group)) {
            exact += counts->counts[group].missing[REQUESTED];
            ranks -= counts->groups[group].ranks;
        }
        for (unsigned zone = 0; zone < counts->zone_count; zone++)
            zone_use(counts, group, zone)->taken = 0;
    }
    const bool meets_exact = exact + ranks <= pool->count;
    const unsigned cores = pool->count - (meets_exact ? (unsigned)exact : 0);

    ranks = meets_exact ? MAX(ranks, 1) : counts->ranks;
    if (!all && asked <= pool->count) {
        meet_requests(counts, 1, 0);
        divide_surplus(counts, cores / ranks);
        return;
    }
    for (unsigned group = 0; group < counts->group_count; group++)
        if (meets_exact && is_exact(counts, group))
            counts->counts[group].missing[ONE_MORE] = 0;
        else
            request(counts, group, MAX(cores / ranks, 1));
    /* Every core is equally full before any takes one rank more. */
    if (counts->ranks > pool->count)
        meet_requests(counts, counts->ranks / pool->count, 0);
    meet_requests(counts, 1, counts->ranks > pool->count ? 0 : cores % ranks);
}

/* The cores that each of the group's ranks would have if the job owned the whole node. */
static unsigned part_of_whole_node(const struct core_counts *counts,
                                   const struct topology *topology, const struct rank_group *group)
{
    struct core_span home = topology_numa_span(topology, group->near[0]);
    unsigned ranks = 0;

    for (unsigned i = 0; i < counts->group_count; i++) {
        const struct rank_group *other = &counts->groups[i];

        if (other->near[0].count > 0 && span_has(home, other->near[0].first))
            ranks += other->ranks;
    }
    return ranks ? home.count / ranks : UINT_MAX;
}

/* On a shared node the job's CPUs need not lie where its GPUs do, and a threaded rank that asked
 * for nothing would crawl on the one or two near cores. Returns how many cores every rank should
 * get first, or 1 if none is left with no near core, or with a quarter or less of that many. */
static unsigned find_fewest_cores(const struct core_counts *counts, const struct core_pool *pool)
{
    unsigned part = pool->count / counts->ranks;

    for (unsigned group = 0; group < counts->group_count; group++) {
        const struct rank_group *ranks = &counts->groups[group];

        if (ranks->gpus == 0 || ranks->request.cpus || ranks->request.cores)
            return 1;
    }
    for (unsigned group = 0; group < counts->group_count; group++)
        part = MIN(part, part_of_whole_node(counts, pool->topology, &counts->groups[group]));
    for (unsigned group = 0; part > 1 && group < counts->group_count; group++) {
        unsigned near = 0;

        for (unsigned zone = 0; zone < counts->zone_count; zone++)
            if (zone_use(counts, group, zone)->cost < COST_FAR)
                near += zone_use(counts, group, zone)->taken;
        if (near == 0 || counts->counts[group].held * 4 <= part * counts->groups[group].ranks)
            return part;
    }
    return 1;
}

bool core_counts_make(struct core_counts *counts, const struct core_pool *pool,
                      const struct rank_group *groups, unsigned group_count, bool all)
{
    *counts = (struct core_counts){.groups = groups, .group_count = group_count};
    for (unsigned group = 0; group < group_count; group++)
        counts->ranks += groups[group].ranks;
    if (!make_zones(counts, pool))
        return false;
    count_cores(counts, pool, 1, all);
    if (!all && (counts->fewest_cores = find_fewest_cores(counts, pool)) > 1)
        count_cores(counts, pool, counts->fewest_cores, false);
    return true;
}

void core_counts_free(struct core_counts *counts)
{
    free(counts->zones);
    free(counts->uses);
    free(counts->counts);
}
