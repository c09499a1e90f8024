/* Turns the counts of cores into the cores themselves. */
#include "plan/steps.h"

#include <string.h>

enum { NOBODY = UINT16_MAX };

/* With at least as many cores as ranks, each core has one owner: first a group, then a rank. */
struct ownership {
    const struct core_pool *pool;
    const struct core_counts *counts;
    uint16_t *group_of, *rank_of;     /* by place in the pool */
    uint16_t *places, *l3, *piece_of; /* of the cores that are being split */
    uint16_t *sizes, *piece_owners;   /* by piece */
    uint16_t *cpus_of;                /* by rank */
};

static const struct core *core_at(const struct ownership *own, unsigned nth)
{
    return &own->pool->topology->cores[own->pool->cores[own->places[nth]]];
}

/* Splits the first `count` places into pieces of equal size. On a hybrid CPU these also get equal
 * numbers of fast cores, and the slow ones make up the sizes. */
static bool split_places(const struct ownership *own, unsigned count, unsigned pieces)
{
    unsigned fast = 0;

    for (unsigned i = 0; i < count; i++) {
        own->l3[i] = core_at(own, i)->l3;
        fast += !core_at(own, i)->slow;
    }
    if (fast == 0 || fast == count)
        return l3_split(own->l3, count, pieces, own->piece_of);
    for (unsigned slow = 0; slow < 2; slow++)
        for (unsigned i = 0, piece = 0, taken = 0; i < count; i++) {
            if ((core_at(own, i)->slow != 0) != slow)
                continue;
            for (;; piece++, taken = 0) {
                const unsigned fast_ones = fast / pieces + (piece < fast % pieces);

                if (taken <
                    (slow ? count / pieces + (piece < count % pieces) - fast_ones : fast_ones))
                    break;
            }
            own->piece_of[i] = (uint16_t)piece;
            taken++;
        }
    return true;
}

/* Groups with equal counts in a zone get pieces that follow its L3 groups; others get its cores in
 * order. */
static bool give_zone_to_groups(const struct ownership *own, unsigned zone)
{
    const struct core_counts *counts = own->counts;
    uint16_t *group_of = &own->group_of[counts->zones[zone].first];
    unsigned count = 0, pieces = 0, least = UINT_MAX, most = 0;

    for (unsigned group = 0; group < counts->group_count; group++) {
        unsigned taken = zone_use(counts, group, zone)->taken;

        if (taken == 0)
            continue;
        own->sizes[pieces] = 0;
        own->piece_owners[pieces++] = NOBODY;
        least = MIN(least, taken);
        most = MAX(most, taken);
        for (; taken > 0; taken--, count++) {
            own->places[count] = (uint16_t)(counts->zones[zone].first + count);
            group_of[count] = (uint16_t)group;
        }
    }
    if (pieces < 2 || most > least + 1)
        return true;
    if (!split_places(own, count, pieces))
        return false;
    for (unsigned i = 0; i < count; i++)
        own->sizes[own->piece_of[i]]++;
    for (unsigned group = 0; group < counts->group_count; group++)
        for (unsigned piece = 0; piece < pieces; piece++)
            if (own->piece_owners[piece] == NOBODY &&
                own->sizes[piece] == zone_use(counts, group, zone)->taken) {
                own->piece_owners[piece] = (uint16_t)group;
                break;
            }
    for (unsigned i = 0; i < count; i++)
        group_of[i] = own->piece_owners[own->piece_of[i]];
    return true;
}

/* The group's cores are listed nearest first, so that as few ranks as may be get the far ones. */
static bool give_group_to_ranks(const struct ownership *own, unsigned group, unsigned first_rank)
{
    const struct core_counts *counts = own->counts;
    unsigned count = 0;

    for (unsigned cost = COST_WIRED; cost <= COST_FAR; cost++)
        for (unsigned i = 0; i < counts->zone_count; i++) {
            const struct zone_use *use = zone_use(counts, group, i);
            const struct zone *zone = &counts->zones[i];

            if (use->taken == 0 || MIN(use->cost, COST_FAR) != cost)
                continue;
            for (unsigned place = zone->first; place < zone->first + zone->count; place++)
                if (own->group_of[place] == group)
                    own->places[count++] = (uint16_t)place;
        }
    if (!split_places(own, count, counts->groups[group].ranks))
        return false;
    for (unsigned i = 0; i < count; i++)
        own->rank_of[own->places[i]] = (uint16_t)(first_rank + own->piece_of[i]);
    return true;
}

/* The nearest core that is idle, or whose owner has as many CPUs as the group asks for without it,
 * the owner with the most first; or pool->count. */
static unsigned find_spare_core(const struct ownership *own, const struct rank_group *group)
{
    const struct core_pool *pool = own->pool;
    unsigned best = pool->count, least = UINT_MAX, most_cpus = 0;

    for (unsigned place = 0; place < pool->count; place++) {
        unsigned core = pool->cores[place], owner = own->rank_of[place];
        unsigned owner_cpus = owner == NOBODY ? UINT_MAX : own->cpus_of[owner];

        if (owner_cpus < group->request.cpus + core_pool_threads(pool, core))
            continue;
        unsigned cost = core_cost(pool->topology, group, core);
        if (cost < least || (cost == least && owner_cpus > most_cpus)) {
            least = cost;
            most_cpus = owner_cpus;
            best = place;
        }
    }
    return best;
}

/* The counts took every core to have the most threads, which hybrid CPUs and cpusets belie. */
static void make_up_threads(const struct ownership *own)
{
    const struct core_pool *pool = own->pool;
    unsigned rank = 0;

    for (unsigned place = 0; place < pool->count; place++)
        if (own->rank_of[place] != NOBODY)
            own->cpus_of[own->rank_of[place]] +=
                (uint16_t)core_pool_threads(pool, pool->cores[place]);
    for (const struct rank_group *group = own->counts->groups; rank < own->counts->ranks; group++)
        for (unsigned end = rank + group->ranks; rank < end; rank++)
            while (own->cpus_of[rank] < group->request.cpus) {
                unsigned place = find_spare_core(own, group);

                if (place == pool->count)
                    return;
                uint16_t threads = (uint16_t)core_pool_threads(pool, pool->cores[place]);
                if (own->rank_of[place] != NOBODY)
                    own->cpus_of[own->rank_of[place]] -= threads;
                own->rank_of[place] = (uint16_t)rank;
                own->cpus_of[rank] += threads;
            }
}

static bool give_whole_cores(struct core_owners *owners, const struct core_pool *pool,
                             const struct core_counts *counts)
{
    struct ownership own = {.pool = pool, .counts = counts};
    uint16_t **const arrays[] = {&own.group_of, &own.rank_of, &own.places,       &own.l3,
                                 &own.piece_of, &own.sizes,   &own.piece_owners, &own.cpus_of};
    AUTO_FREE uint16_t *block = calloc(LENGTH(arrays) * pool->count, sizeof *block);

    if (!block)
        return false;
    for (size_t i = 0; i < LENGTH(arrays); i++)
        *arrays[i] = block + i * pool->count;
    for (unsigned place = 0; place < pool->count; place++)
        own.group_of[place] = own.rank_of[place] = NOBODY;
    for (unsigned zone = 0; zone < counts->zone_count; zone++)
        if (!give_zone_to_groups(&own, zone))
            return false;
    for (unsigned group = 0, rank = 0; group < counts->group_count;
         rank += counts->groups[group++].ranks)
        if (!give_group_to_ranks(&own, group, rank))
            return false;
    make_up_threads(&own);

    /* A counting sort: first[n] holds the end of rank n's cores, then moves down to their start. */
    for (unsigned place = 0; place < pool->count; place++)
        if (own.rank_of[place] != NOBODY)
            owners->first[own.rank_of[place]]++;
    for (unsigned rank = 1; rank <= counts->ranks; rank++)
        owners->first[rank] += owners->first[rank - 1];
    for (unsigned place = pool->count; place-- > 0;)
        if (own.rank_of[place] != NOBODY)
            owners->cores[--owners->first[own.rank_of[place]]] = pool->cores[place];
    return true;
}

/* Each rank gets one core; a zone's ranks spread evenly over its cores. */
static void give_shared_cores(struct core_owners *owners, const struct core_pool *pool,
                              struct core_counts *counts)
{
    for (unsigned rank = 0; rank <= counts->ranks; rank++)
        owners->first[rank] = rank;
    /* From here on, what a group holds counts the ranks before its next one. */
    for (unsigned group = 0, rank = 0; group < counts->group_count;
         rank += counts->groups[group++].ranks)
        counts->counts[group].held = rank;
    for (unsigned i = 0; i < counts->zone_count; i++) {
        const struct zone *zone = &counts->zones[i];
        unsigned ranks = 0, placed = 0;

        for (unsigned group = 0; group < counts->group_count; group++)
            ranks += zone_use(counts, group, i)->taken;
        for (unsigned group = 0; placed < ranks; group++)
            for (unsigned n = zone_use(counts, group, i)->taken; n > 0; n--)
                owners->cores[counts->counts[group].held++] =
                    pool->cores[zone->first + placed++ * zone->count / ranks];
    }
}

/* Where no GPU is nearer to some cores than to others, ranks differ only in what they ask for.
 * Returns how many groups are left, or 0 if some GPU is. */
static unsigned merge_unless_local(struct rank_group *merged, const struct topology *topology,
                                   const struct rank_group *groups, unsigned count)
{
    unsigned left = 0;

    for (unsigned i = 0; i < count; i++)
        if (core_cost(topology, &groups[i], 0) != COST_UNKNOWN)
            return 0;
    for (unsigned i = 0; i < count; i++) {
        if (i == 0 ||
            memcmp(&groups[i].request, &groups[i - 1].request, sizeof groups->request) != 0)
            merged[left++].request = groups[i].request;
        merged[left - 1].ranks += groups[i].ranks;
    }
    return left;
}

bool core_owners_find(struct core_owners *owners, const struct core_pool *pool,
                      const struct rank_group *groups, unsigned count, bool all)
{
    AUTO_FREE struct rank_group *merged = calloc(count, sizeof *merged);
    unsigned merged_count = merged ? merge_unless_local(merged, pool->topology, groups, count) : 0;
    AUTO(core_counts) counts = {0};

    if (!merged || !core_counts_make(&counts, pool, merged_count ? merged : groups,
                                     merged_count ? merged_count : count, all))
        return false;
    owners->fewest_cores = counts.fewest_cores;
    owners->first = calloc(counts.ranks + 1, sizeof *owners->first);
    owners->cores = calloc(MAX(counts.ranks, pool->count), sizeof *owners->cores);
    if (!owners->first || !owners->cores)
        return false;
    if (counts.ranks <= pool->count)
        return give_whole_cores(owners, pool, &counts);
    give_shared_cores(owners, pool, &counts);
    return true;
}

void core_owners_free(struct core_owners *owners)
{
    free(owners->first);
    free(owners->cores);
}

bool core_owners_is_far(const struct core_owners *owners, unsigned n,
                        const struct topology *topology, const struct rank_group *group)
{
    for (unsigned i = owners->first[n]; i < owners->first[n + 1]; i++)
        if (core_cost(topology, group, owners->cores[i]) < COST_FAR)
            return false;
    return true;
}
