/* The steps of plan_make(). Those that return a bool fail only if memory runs out. */
#pragma once

#include "plan/plan.h"

/* Each fills in its part of the ranks' plans, in this order. */
void assign_gpus(struct plan *plan, const struct problem *problem);
bool assign_cores(struct plan *plan, const struct problem *problem);
void assign_nics(struct plan *plan, const struct problem *problem);

/* Ranks that are alike: they have the same GPUs, and ask for the same. */
struct rank_group {
    const struct core_span *near; /* the cores that each of the GPUs is wired to */
    unsigned gpus, ranks;
    struct core_request request;
};

/* Ranks are counted group by group: number n has cores[first[n]] up to cores[first[n + 1]]. */
struct core_owners {
    unsigned *first;
    uint16_t *cores;
    unsigned fewest_cores; /* as in the plan */
};

/* Divides a pool that has a core among groups that each have a rank. With `all`, no core stays
 * idle. The caller frees *owners with core_owners_free(), also after a failure. */
bool core_owners_find(struct core_owners *owners, const struct core_pool *pool,
                      const struct rank_group *groups, unsigned count, bool all);
void core_owners_free(struct core_owners *owners);

/* Whether rank number n, of that group, has no core in a NUMA node of its GPUs. */
bool core_owners_is_far(const struct core_owners *owners, unsigned n,
                        const struct topology *topology, const struct rank_group *group);

/* Divides the cores between this rank's GPUs and the other ranks, and says how. *cpus gets those
 * of the GPUs, or with DIVISION_BY_RANK of this rank alone. */
bool other_ranks_divide(const struct problem *problem, const struct gpu_set *own_set,
                        enum core_division *division, struct idset *cpus);

/* How far a core is from a group. Beyond COST_FAR it grows with the NUMA distance. */
enum { COST_WIRED, COST_SAME_NUMA, COST_UNKNOWN, COST_FAR };

unsigned core_cost(const struct topology *topology, const struct rank_group *group, unsigned core);

/* Neighbours in the pool that every group finds equally near. */
struct zone {
    unsigned first, count; /* places in the pool */
    unsigned free;
    unsigned least_cost; /* to any group */
};

/* How many cores each group gets from each zone, before any core is named. With fewer cores than
 * ranks, the counts are of ranks. */
struct core_counts {
    const struct rank_group *groups;
    unsigned group_count, zone_count, ranks;
    struct zone *zones;
    struct zone_use {
        unsigned cost, taken;
    } * uses;
    struct group_count {
        unsigned each; /* what every rank is to get first */
        unsigned held;
        unsigned missing[2]; /* of those, and of the one more that some get */
    } * counts;
    unsigned fewest_cores; /* as in the plan */
};

static inline struct zone_use *zone_use(const struct core_counts *counts, unsigned group,
                                        unsigned zone)
{
    return &counts->uses[group * counts->zone_count + zone];
}

/* The caller frees *counts with core_counts_free(), also after a failure. */
bool core_counts_make(struct core_counts *counts, const struct core_pool *pool,
                      const struct rank_group *groups, unsigned group_count, bool all);
void core_counts_free(struct core_counts *counts);

/* `l3` holds the L3 group of each of `count` cores, with equal ones next to each other. Gives each
 * core the number of one of `pieces` pieces, at most `count`, whose sizes are equal to within one
 * and of which as many as possible lie in one group, unless that would scatter another over more
 * groups than cutting in order does. Pieces are numbered by their first cores. */
bool l3_split(const uint16_t *l3, unsigned count, unsigned pieces, uint16_t *piece_of);
