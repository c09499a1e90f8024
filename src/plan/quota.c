#include "plan/quota.h"

unsigned claim_cost(const struct topology *topology, const struct claim *claim, unsigned core)
{
    unsigned numa = topology->cores[core].numa, least = UINT_MAX;

    for (const struct core_span *near = claim->near; near < claim->near + claim->gpus; near++) {
        if (!span_is_local(topology, *near))
            continue;
        unsigned first = topology->cores[near->first].numa;
        unsigned last = topology->cores[near->first + near->count - 1].numa;
        unsigned cost = span_has(*near, core) ? COST_WIRED
                        : numa >= first && numa <= last
                            ? COST_SAME_NUMA
                            : COST_FAR + topology_distance(topology, first, numa);
        least = MIN(least, cost);
    }
    return least == UINT_MAX ? COST_UNKNOWN : least;
}

/* The cores at which some claim's cost can change. A span of several NUMA nodes stays whole, so
 * that its claims get neighbouring cores rather than a few from each node. */
static struct idset find_edges(const struct topology *topology, const struct quota *quota)
{
    struct idset edges = {0}, inside = {0};

    for (const struct claim *claim = quota->claims; claim < quota->claims + quota->claim_count;
         claim++)
        for (const struct core_span *near = claim->near; near < claim->near + claim->gpus; near++)
            if (span_is_local(topology, *near)) {
                idset_add(&edges, near->first);
                idset_add(&edges, near->first + near->count);
                idset_add_range(&inside, near->first, near->count);
            }
    if (idset_count(&inside) > 0)
        for (unsigned core = 1; core < topology->count.cores; core++)
            if (topology->cores[core].numa != topology->cores[core - 1].numa &&
                !idset_has(&inside, core))
                idset_add(&edges, core);
    return edges;
}

static bool make_cells(struct quota *quota, const struct core_pool *pool, struct error *err)
{
    const struct idset edges = find_edges(pool->topology, quota);
    size_t most = idset_count(&edges) + 1;
    unsigned next_edge = 0;

    quota->cells = calloc(most, sizeof *quota->cells);
    quota->stakes = calloc(most * quota->claim_count, sizeof *quota->stakes);
    if (!quota->cells || !quota->stakes)
        return fail_memory(err);
    for (unsigned place = 0; place < pool->count; place++) {
        if (pool->cores[place] >= next_edge) {
            quota->cells[quota->cell_count++].first = place;
            next_edge = idset_next(&edges, pool->cores[place] + 1U);
        }
        quota->cells[quota->cell_count - 1].count++;
    }
    for (unsigned claim = 0; claim < quota->claim_count; claim++)
        for (unsigned cell = 0; cell < quota->cell_count; cell++)
            quota_stake(quota, claim, cell)->cost = claim_cost(
                pool->topology, &quota->claims[claim], pool->cores[quota->cells[cell].first]);
    return true;
}

static void take(struct quota *quota, unsigned claim, unsigned cell, unsigned count)
{
    quota_stake(quota, claim, cell)->taken += count;
    quota->cells[cell].free -= count;
    quota->held[claim] += count;
}

/* Takes up to `most` cores from the nearest cell that has any and costs no more than `limit`. */
static unsigned take_nearest(struct quota *quota, unsigned claim, unsigned most, unsigned limit)
{
    unsigned best = quota->cell_count, least = limit + 1;

    for (unsigned cell = 0; cell < quota->cell_count; cell++)
        if (quota->cells[cell].free > 0 && quota_stake(quota, claim, cell)->cost < least) {
            least = quota_stake(quota, claim, cell)->cost;
            best = cell;
        }
    if (best == quota->cell_count)
        return 0;
    unsigned count = MIN(most, quota->cells[best].free);
    take(quota, claim, best, count);
    return count;
}

/* Claims take turns, one rank's cores at a time, and nobody goes further afield until all have
 * what they can get nearer. */
static void meet_wants(struct quota *quota, unsigned each)
{
    static const unsigned limits[] = {COST_WIRED, COST_SAME_NUMA, COST_FAR + UINT8_MAX};

    for (size_t i = 0; i < LENGTH(limits); i++) {
        bool stuck[MAX_GPUS] = {0};

        for (bool busy = true; busy;) {
            busy = false;
            for (unsigned claim = 0; claim < quota->claim_count; claim++) {
                unsigned *wanted = &quota->wanted[claim];
                unsigned got =
                    stuck[claim] || *wanted == 0
                        ? 0
                        : take_nearest(quota, claim, (*wanted - 1) % each + 1, limits[i]);

                *wanted -= got;
                stuck[claim] = got == 0;
                busy |= got > 0;
            }
        }
    }
}

/* A core that is left goes to the poorest of the claims that are nearest to it. */
static void deal_surplus(struct quota *quota)
{
    for (unsigned cost = COST_WIRED; cost < COST_FAR; cost++)
        for (unsigned cell = 0; cell < quota->cell_count; cell++)
            while (quota->cells[cell].free > 0) {
                unsigned poorest = quota->claim_count, least = UINT_MAX;

                for (unsigned claim = 0; claim < quota->claim_count; claim++)
                    if (quota_stake(quota, claim, cell)->cost == cost &&
                        quota->held[claim] < least) {
                        least = quota->held[claim];
                        poorest = claim;
                    }
                if (poorest == quota->claim_count)
                    break;
                take(quota, poorest, cell, 1);
            }
}

static void want(struct quota *quota, unsigned each)
{
    for (unsigned claim = 0; claim < quota->claim_count; claim++)
        quota->wanted[claim] = quota->claims[claim].ranks * each;
}

static void offer(struct quota *quota, unsigned times)
{
    for (unsigned cell = 0; cell < quota->cell_count; cell++)
        quota->cells[cell].free = quota->cells[cell].count * times;
}

bool quota_make(struct quota *quota, const struct core_pool *pool, const struct claim *claims,
                unsigned claim_count, unsigned each, bool all, struct error *err)
{
    *quota = (struct quota){.claims = claims, .claim_count = claim_count};
    if (!make_cells(quota, pool, err))
        return false;
    if (each == 0) {
        /* Every core is equally full before any takes one rank more. */
        want(quota, 1);
        offer(quota, claims_count_ranks(claims, claim_count) / pool->count);
        meet_wants(quota, 1);
        offer(quota, 1);
        meet_wants(quota, 1);
        return true;
    }
    want(quota, each);
    offer(quota, 1);
    meet_wants(quota, each);
    if (all) {
        want(quota, 1);
        meet_wants(quota, 1);
    } else {
        deal_surplus(quota);
    }
    return true;
}

void quota_free(struct quota *quota)
{
    free(quota->cells);
    free(quota->stakes);
}
