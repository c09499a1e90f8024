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
    for (unsigned i = 0; i < quota->cell_count; i++) {
        struct cell *cell = &quota->cells[i];

        cell->least_cost = UINT_MAX;
        for (unsigned claim = 0; claim < quota->claim_count; claim++) {
            unsigned cost =
                claim_cost(pool->topology, &quota->claims[claim], pool->cores[cell->first]);

            quota_stake(quota, claim, i)->cost = cost;
            cell->least_cost = MIN(cell->least_cost, cost);
        }
    }
    return true;
}

static void take(struct quota *quota, unsigned claim, unsigned cell, unsigned count)
{
    quota_stake(quota, claim, cell)->taken += count;
    quota->cells[cell].free -= count;
    quota->held[claim] += count;
}

/* Of two cells that are equally near, the better is the one that other claims will miss least. */
static bool is_better(const struct quota *quota, unsigned claim, unsigned a, unsigned b)
{
    unsigned cost_a = quota_stake(quota, claim, a)->cost,
             cost_b = quota_stake(quota, claim, b)->cost;
    const struct cell *cell_a = &quota->cells[a], *cell_b = &quota->cells[b];

    if (cost_a != cost_b)
        return cost_a < cost_b;
    if (cell_a->least_cost != cell_b->least_cost)
        return cell_a->least_cost > cell_b->least_cost;
    return cell_a->free > cell_b->free;
}

/* Takes up to `most` cores from the best cell that has any and costs no more than `limit`. */
static unsigned take_nearest(struct quota *quota, unsigned claim, unsigned most, unsigned limit)
{
    unsigned best = quota->cell_count;

    for (unsigned cell = 0; cell < quota->cell_count; cell++)
        if (quota->cells[cell].free > 0 && quota_stake(quota, claim, cell)->cost <= limit &&
            (best == quota->cell_count || is_better(quota, claim, cell, best)))
            best = cell;
    if (best == quota->cell_count)
        return 0;
    unsigned count = MIN(most, quota->cells[best].free);
    take(quota, claim, best, count);
    return count;
}

/* `each` more cores for every rank, but no more than `total` in all. */
struct wants {
    unsigned each, total;
    unsigned left[MAX_GPUS]; /* by claim */
};

static struct wants wants_of(const struct quota *quota, unsigned each, unsigned total)
{
    struct wants wants = {.each = each, .total = total};

    for (unsigned claim = 0; claim < quota->claim_count; claim++)
        wants.left[claim] = quota->claims[claim].ranks * each;
    return wants;
}

/* Claims take turns, one rank's cores at a time. */
static void meet_within(struct quota *quota, struct wants *wants, unsigned limit)
{
    bool stuck[MAX_GPUS] = {0};

    for (bool busy = true; busy;) {
        busy = false;
        for (unsigned claim = 0; claim < quota->claim_count && wants->total > 0; claim++) {
            if (stuck[claim] || wants->left[claim] == 0)
                continue;
            unsigned got =
                take_nearest(quota, claim, (wants->left[claim] - 1) % wants->each + 1, limit);

            wants->left[claim] -= got;
            wants->total -= got;
            stuck[claim] = got == 0;
            busy |= got > 0;
        }
    }
}

/* Nobody goes further afield until all have what they can get nearer. The second wants
 * take nothing that the first could have in their own NUMA node. */
static void meet_wants(struct quota *quota, struct wants *first, struct wants *second)
{
    static const unsigned limits[] = {COST_WIRED, COST_SAME_NUMA, UINT_MAX};

    for (size_t i = 0; i < LENGTH(limits); i++) {
        meet_within(quota, first, limits[i]);
        if (limits[i] > COST_WIRED)
            meet_within(quota, second, limits[i]);
    }
}

/* Claims of unknown locality have no NUMA node to divide, and get an even part of the pool. */
static void even_out_unknown(struct quota *quota, unsigned more)
{
    struct wants wants = wants_of(quota, more, UINT_MAX);

    for (unsigned claim = 0; claim < quota->claim_count; claim++)
        if (quota_stake(quota, claim, 0)->cost != COST_UNKNOWN)
            wants.left[claim] = 0;
    meet_within(quota, &wants, COST_UNKNOWN);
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

static void offer(struct quota *quota, unsigned times)
{
    for (unsigned cell = 0; cell < quota->cell_count; cell++)
        quota->cells[cell].free = quota->cells[cell].count * times;
}

bool quota_make(struct quota *quota, const struct core_pool *pool, const struct claim *claims,
                unsigned claim_count, unsigned each, bool all, struct error *err)
{
    const unsigned ranks = claims_count_ranks(claims, claim_count);

    *quota = (struct quota){.claims = claims, .claim_count = claim_count};
    if (!make_cells(quota, pool, err))
        return false;

    struct wants wants = wants_of(quota, MAX(each, 1), UINT_MAX);
    struct wants odd_cores = wants_of(quota, 1, all && each > 0 ? pool->count - each * ranks : 0);
    if (each == 0) {
        /* Every core is equally full before any takes one rank more. */
        offer(quota, ranks / pool->count);
        meet_wants(quota, &wants, &odd_cores);
    }
    offer(quota, 1);
    meet_wants(quota, &wants, &odd_cores);
    if (!all) {
        even_out_unknown(quota, pool->count / ranks - each);
        deal_surplus(quota);
    }
    return true;
}

/* The cores that each of the claim's ranks would have if the job owned the whole node. */
static unsigned share_of_whole_node(const struct quota *quota, const struct topology *topology,
                                    const struct claim *claim)
{
    struct core_span home = topology_numa_span(topology, claim->near[0]);
    unsigned ranks = 0;

    for (const struct claim *other = quota->claims; other < quota->claims + quota->claim_count;
         other++)
        if (other->near[0].count > 0 && span_has(home, other->near[0].first))
            ranks += other->ranks;
    return ranks ? home.count / ranks : UINT_MAX;
}

unsigned quota_against_starving(const struct quota *quota, const struct topology *topology,
                                unsigned fair)
{
    unsigned due = fair;

    for (unsigned claim = 0; claim < quota->claim_count; claim++)
        due = MIN(due, share_of_whole_node(quota, topology, &quota->claims[claim]));
    for (unsigned claim = 0; due > 1 && claim < quota->claim_count; claim++) {
        unsigned near = 0;

        for (unsigned cell = 0; cell < quota->cell_count; cell++)
            if (quota_stake(quota, claim, cell)->cost < COST_FAR)
                near += quota_stake(quota, claim, cell)->taken;
        if (near == 0 || quota->held[claim] * 4 <= due * quota->claims[claim].ranks)
            return due;
    }
    return 1;
}

void quota_free(struct quota *quota)
{
    free(quota->cells);
    free(quota->stakes);
}
