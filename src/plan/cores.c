#include "plan/cores.h"

#include "plan/carve.h"
#include "plan/quota.h"

#include <string.h>

enum { NOBODY = UINT16_MAX };

/* With at least as many cores as ranks, each core has one owner: first a claim, then a rank. */
struct dealing {
    const struct core_pool *pool;
    const struct quota *quota;
    unsigned ranks;
    uint16_t claim_of[IDSET_LIMIT], rank_of[IDSET_LIMIT]; /* by place in the pool */
};

unsigned claims_count_ranks(const struct claim *claims, unsigned count)
{
    unsigned ranks = 0;

    for (unsigned i = 0; i < count; i++)
        ranks += claims[i].ranks;
    return ranks;
}

unsigned demand_cores(struct demand demand, const struct core_pool *pool)
{
    unsigned for_cpus = howmany(MIN(demand.cpus, IDSET_LIMIT), MAX(pool->most_threads, 1));

    return MAX(MAX(for_cpus, demand.cores), 1);
}

static uint16_t l3_at(const struct core_pool *pool, unsigned place)
{
    return pool->topology->cores[pool->cores[place]].l3;
}

/* Claims with equal stakes in a cell get pieces that follow its L3 groups; others get its cores in
 * order. */
static void give_cell_to_claims(struct dealing *dealing, unsigned cell)
{
    const struct quota *quota = dealing->quota;
    uint16_t *claim_of = &dealing->claim_of[quota->cells[cell].first];
    uint16_t l3[IDSET_LIMIT], piece_of[IDSET_LIMIT], size[MAX_GPUS] = {0}, owner[MAX_GPUS];
    unsigned count = 0, pieces = 0, least = UINT_MAX, most = 0;

    for (unsigned claim = 0; claim < quota->claim_count; claim++) {
        unsigned taken = quota_stake(quota, claim, cell)->taken;

        if (taken == 0)
            continue;
        owner[pieces++] = NOBODY;
        least = MIN(least, taken);
        most = MAX(most, taken);
        for (; taken > 0; taken--, count++) {
            l3[count] = l3_at(dealing->pool, quota->cells[cell].first + count);
            claim_of[count] = (uint16_t)claim;
        }
    }
    if (pieces < 2 || most > least + 1)
        return;
    carve(l3, count, pieces, piece_of);
    for (unsigned i = 0; i < count; i++)
        size[piece_of[i]]++;
    for (unsigned claim = 0; claim < quota->claim_count; claim++)
        for (unsigned piece = 0; piece < pieces; piece++)
            if (owner[piece] == NOBODY && size[piece] == quota_stake(quota, claim, cell)->taken) {
                owner[piece] = (uint16_t)claim;
                break;
            }
    for (unsigned i = 0; i < count; i++)
        claim_of[i] = owner[piece_of[i]];
}

/* The claim's cores are listed nearest first, so that as few ranks as may be get the far ones. */
static void give_claim_to_ranks(struct dealing *dealing, unsigned claim, unsigned first_rank)
{
    const struct quota *quota = dealing->quota;
    uint16_t places[IDSET_LIMIT], l3[IDSET_LIMIT], piece_of[IDSET_LIMIT];
    unsigned count = 0;

    for (unsigned cost = COST_WIRED; cost <= COST_FAR; cost++)
        for (unsigned i = 0; i < quota->cell_count; i++) {
            const struct stake *stake = quota_stake(quota, claim, i);
            const struct cell *cell = &quota->cells[i];

            if (stake->taken == 0 || MIN(stake->cost, COST_FAR) != cost)
                continue;
            for (unsigned place = cell->first; place < cell->first + cell->count; place++)
                if (dealing->claim_of[place] == claim) {
                    l3[count] = l3_at(dealing->pool, place);
                    places[count++] = (uint16_t)place;
                }
        }
    carve(l3, count, quota->claims[claim].ranks, piece_of);
    for (unsigned i = 0; i < count; i++)
        dealing->rank_of[places[i]] = (uint16_t)(first_rank + piece_of[i]);
}

/* The nearest core that is idle, or whose owner has its CPUs without it, the richest owner first;
 * or pool->count. */
static unsigned find_spare_core(const struct dealing *dealing, const struct claim *claim,
                                const uint16_t *cpus_of, unsigned wanted)
{
    const struct core_pool *pool = dealing->pool;
    unsigned best = pool->count, least = UINT_MAX, richest = 0;

    for (unsigned place = 0; place < pool->count; place++) {
        unsigned core = pool->cores[place], owner = dealing->rank_of[place];

        if (owner != NOBODY && cpus_of[owner] < wanted + core_pool_threads(pool, core))
            continue;
        unsigned cost = claim_cost(pool->topology, claim, core);
        unsigned wealth = owner == NOBODY ? UINT_MAX : cpus_of[owner];
        if (cost < least || (cost == least && wealth > richest)) {
            least = cost;
            richest = wealth;
            best = place;
        }
    }
    return best;
}

/* The counts took every core to have the most threads, which hybrid CPUs and cpusets belie. */
static void make_up_threads(struct dealing *dealing, unsigned wanted)
{
    const struct core_pool *pool = dealing->pool;
    uint16_t cpus_of[IDSET_LIMIT];
    unsigned rank = 0;

    memset(cpus_of, 0, dealing->ranks * sizeof *cpus_of);
    for (unsigned place = 0; place < pool->count; place++)
        if (dealing->rank_of[place] != NOBODY)
            cpus_of[dealing->rank_of[place]] +=
                (uint16_t)core_pool_threads(pool, pool->cores[place]);
    for (const struct claim *claim = dealing->quota->claims; rank < dealing->ranks; claim++)
        for (unsigned end = rank + claim->ranks; rank < end; rank++)
            while (cpus_of[rank] < wanted) {
                unsigned place = find_spare_core(dealing, claim, cpus_of, wanted);

                if (place == pool->count)
                    return;
                uint16_t threads = (uint16_t)core_pool_threads(pool, pool->cores[place]);
                if (dealing->rank_of[place] != NOBODY)
                    cpus_of[dealing->rank_of[place]] -= threads;
                dealing->rank_of[place] = (uint16_t)rank;
                cpus_of[rank] += threads;
            }
}

static void deal_whole_cores(struct deal *deal, const struct core_pool *pool,
                             const struct quota *quota, unsigned ranks, unsigned cpus_wanted)
{
    struct dealing dealing;

    dealing.pool = pool;
    dealing.quota = quota;
    dealing.ranks = ranks;
    for (unsigned place = 0; place < pool->count; place++)
        dealing.claim_of[place] = dealing.rank_of[place] = NOBODY;
    for (unsigned cell = 0; cell < quota->cell_count; cell++)
        give_cell_to_claims(&dealing, cell);
    for (unsigned claim = 0, rank = 0; claim < quota->claim_count;
         rank += quota->claims[claim++].ranks)
        give_claim_to_ranks(&dealing, claim, rank);
    if (cpus_wanted > 1 && cpus_wanted <= IDSET_LIMIT)
        make_up_threads(&dealing, cpus_wanted);

    /* A counting sort: first[n] holds the end of rank n's cores, then moves down to their start. */
    for (unsigned place = 0; place < pool->count; place++)
        if (dealing.rank_of[place] != NOBODY)
            deal->first[dealing.rank_of[place]]++;
    for (unsigned rank = 1; rank <= ranks; rank++)
        deal->first[rank] += deal->first[rank - 1];
    for (unsigned place = pool->count; place-- > 0;)
        if (dealing.rank_of[place] != NOBODY)
            deal->cores[--deal->first[dealing.rank_of[place]]] = pool->cores[place];
}

/* Each rank gets one core; a cell's ranks spread evenly over its cores. */
static void deal_shared_cores(struct deal *deal, const struct core_pool *pool,
                              const struct quota *quota, unsigned ranks)
{
    unsigned next_rank[MAX_GPUS];

    for (unsigned rank = 0; rank <= ranks; rank++)
        deal->first[rank] = rank;
    for (unsigned claim = 0, rank = 0; claim < quota->claim_count;
         rank += quota->claims[claim++].ranks)
        next_rank[claim] = rank;
    for (unsigned i = 0; i < quota->cell_count; i++) {
        const struct cell *cell = &quota->cells[i];
        unsigned guests = 0, seated = 0;

        for (unsigned claim = 0; claim < quota->claim_count; claim++)
            guests += quota_stake(quota, claim, i)->taken;
        for (unsigned claim = 0; seated < guests; claim++)
            for (unsigned n = quota_stake(quota, claim, i)->taken; n > 0; n--)
                deal->cores[next_rank[claim]++] =
                    pool->cores[cell->first + seated++ * cell->count / guests];
    }
}

static bool any_is_local(const struct topology *topology, const struct claim *claims,
                         unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (claim_cost(topology, &claims[i], 0) != COST_UNKNOWN)
            return true;
    return false;
}

bool deal_make(struct deal *deal, const struct core_pool *pool, const struct claim *claims,
               unsigned claim_count, struct demand demand, struct error *err)
{
    const unsigned ranks = claims_count_ranks(claims, claim_count);
    const unsigned wanted = demand_cores(demand, pool), fair = pool->count / MAX(ranks, 1);
    const struct claim everyone = {.near = &(struct core_span){0}, .ranks = ranks};
    bool local = any_is_local(pool->topology, claims, claim_count);
    bool all = demand.all || wanted > fair;
    AUTO(quota) quota = {0};

    deal->first = calloc(ranks + 1, sizeof *deal->first);
    deal->cores = calloc(MAX(ranks, pool->count) + 1, sizeof *deal->cores);
    if (!deal->first || !deal->cores)
        return fail_memory(err);
    if (!quota_make(&quota, pool, local ? claims : &everyone, local ? claim_count : 1,
                    all ? fair : wanted, all, err))
        return false;
    if (local && !all && demand.cpus == 0 && demand.cores == 0 &&
        (deal->against_starving = quota_against_starving(&quota, pool->topology, fair)) > 1) {
        quota_free(&quota);
        if (!quota_make(&quota, pool, claims, claim_count, deal->against_starving, false, err))
            return false;
    }
    if (fair == 0)
        deal_shared_cores(deal, pool, &quota, ranks);
    else
        deal_whole_cores(deal, pool, &quota, ranks, demand.cpus);
    return true;
}

void deal_free(struct deal *deal)
{
    free(deal->first);
    free(deal->cores);
}

bool deal_is_near(const struct deal *deal, unsigned n, const struct topology *topology,
                  const struct claim *claim)
{
    for (unsigned i = deal->first[n]; i < deal->first[n + 1]; i++)
        if (claim_cost(topology, claim, deal->cores[i]) < COST_FAR)
            return true;
    return false;
}
