/* Which cores ranks get. */
#include "plan_trial.h"

static const struct core *core_of(const struct trial *trial, unsigned core)
{
    return &trial->machine.topology.cores[core];
}

static unsigned rank_numa(const struct trial *trial, unsigned rank)
{
    return trial_numa(trial, trial_gpu(trial, rank));
}

/* The CPUs of the pool that belong to the core. */
static struct idset cpus_of(const struct trial *trial, unsigned core)
{
    struct idset cpus = {0};

    topology_add_cpus(&trial->machine.topology, (struct core_span){(uint16_t)core, 1}, &cpus);
    idset_intersect(&cpus, &trial->cpus);
    return cpus;
}

/* How many cores meet a rank's request, if they are those with the fewest or the most threads. */
static unsigned cores_needed_at(const struct trial *trial, bool best)
{
    unsigned fewest = UINT_MAX, most = 1;

    IDSET_FOREACH (core, &trial->cores) {
        struct idset cpus = cpus_of(trial, core);

        fewest = MIN(fewest, idset_count(&cpus));
        most = MAX(most, idset_count(&cpus));
    }
    return (trial->threads - 1) / (best ? most : fewest) + 1;
}

static unsigned cores_needed(const struct trial *trial)
{
    return cores_needed_at(trial, false);
}

/* Cores with unequal threads are dealt by count first, and traded afterwards to meet requests. */
static bool cores_are_traded(const struct trial *trial)
{
    return cores_needed_at(trial, true) != cores_needed(trial);
}

static bool cores_suffice(const struct trial *trial)
{
    return trial->job.ranks * cores_needed(trial) <= idset_count(&trial->cores);
}

/* Whether every NUMA node can meet the requests of its own ranks. */
static bool numas_suffice(const struct trial *trial)
{
    unsigned needed = cores_needed(trial);

    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        if (trial_ranks_in(trial, rank_numa(trial, rank)) * needed >
            trial_cores_in(trial, rank_numa(trial, rank)))
            return false;
    return true;
}

static bool gets_whole_cores(struct trial *trial)
{
    unsigned holders[TRIAL_CORES] = {0}, cores = idset_count(&trial->cores);

    if (trial->request.bind == BIND_KEEP || !trial_plan(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct outcome *own = &trial->ranks[rank];
        struct idset whole = {0};

        IDSET_FOREACH (core, &own->cores) {
            struct idset cpus = cpus_of(trial, core);

            idset_unite(&whole, &cpus);
            holders[core]++;
        }
        CHECK(idset_equal(&own->cpus, &whole));
        CHECK(trial->rank_count < cores ? own->core_count > 0 : own->core_count == 1);
    }
    IDSET_FOREACH (core, &trial->cores) {
        CHECK(holders[core] <= howmany(trial->rank_count, cores));
        CHECK(holders[core] >= trial->rank_count / cores);
    }
    return true;
}

TEST(ranks_get_whole_cores_of_the_pool_and_share_them_only_if_they_must)
{
    trials_run(1500, VARY_ALL, gets_whole_cores);
}

static bool meets_requests(struct trial *trial)
{
    if (trial->request.bind == BIND_KEEP || trial->threads == 1 || !trial_plan(trial))
        return false;
    unsigned fair = idset_count(&trial->cores) / trial->rank_count;
    unsigned least = MIN(fair, cores_needed_at(trial, true));
    bool someone_lacks = false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        CHECK(trial->ranks[rank].core_count >= least);
        someone_lacks |= idset_count(&trial->ranks[rank].cpus) < trial->threads;
    }
    if (!someone_lacks || fair == 0)
        return true;
    CHECK(!cores_suffice(trial));
    IDSET_FOREACH (core, &trial->cores) {
        struct idset cpus = cpus_of(trial, core);

        CHECK(trial->holder[core] != NOBODY);
        CHECK(idset_count(&trial->ranks[trial->holder[core]].cpus) - idset_count(&cpus) <
              trial->threads);
    }
    return true;
}

TEST(a_request_for_threads_is_met_as_far_as_the_pool_allows)
{
    trials_run(1500, VARY_ALL, meets_requests);
}

static bool meets_requests_for_cores(struct trial *trial)
{
    unsigned fair = idset_count(&trial->cores) / trial->job.ranks;

    trial->job.cores_per_rank = 1 + test_random(fair + 1);
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        CHECK(trial->ranks[rank].core_count >= MIN(trial->job.cores_per_rank, fair));
    return true;
}

TEST(a_request_for_cores_is_met_as_far_as_the_pool_allows)
{
    trials_run(500, VARY_CPUS | VARY_GPUS | VARY_LOCALITY, meets_requests_for_cores);
}

static bool stays_near(struct trial *trial)
{
    if (trial->pool.count == 0 || !cores_suffice(trial))
        return false;
    CHECK(trial_plan(trial));
    unsigned needed = cores_needed(trial);
    if (cores_are_traded(trial) && !numas_suffice(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = rank_numa(trial, rank), farthest = 0;

        IDSET_FOREACH (core, &trial->ranks[rank].cores)
            farthest = MAX(farthest, topology_distance(&trial->machine.topology, home,
                                                       core_of(trial, core)->numa));
        if (farthest == 10)
            continue;
        CHECK(trial_ranks_in(trial, home) * needed > trial_cores_in(trial, home));
        CHECK(trial->ranks[rank].core_count <= needed);
        /* Every nearer core went to meet a request. */
        IDSET_FOREACH (core, &trial->cores)
            if (topology_distance(&trial->machine.topology, home, core_of(trial, core)->numa) <
                farthest)
                CHECK(trial->holder[core] != NOBODY &&
                      trial->ranks[trial->holder[core]].core_count <= needed);
    }
    return true;
}

TEST(a_rank_leaves_its_gpus_numa_node_only_for_its_request_and_for_the_nearest_cores)
{
    trials_run(1500, VARY_CPUS | VARY_GPUS | VARY_THREADS, stays_near);
}

static bool warns_of_distance(struct trial *trial)
{
    bool stranded = false, all_near = true;

    if (trial->pool.count == 0 || trial->pool.count < trial->machine.gpu_count ||
        !cores_suffice(trial))
        return false;
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = rank_numa(trial, rank);

        stranded |= trial_cores_in(trial, home) == 0;
        all_near &= trial_cores_in(trial, home) >= trial_ranks_in(trial, home);
    }
    CHECK(!stranded || trial_warnings(trial) == 1);
    CHECK(!all_near || trial_warnings(trial) == 0);
    return true;
}

TEST(gpus_without_near_cores_get_one_warning_and_others_none)
{
    trials_run(1000, VARY_CPUS, warns_of_distance);
}

static bool deals_the_surplus(struct trial *trial)
{
    if (trial->pool.count == 0 || !trial_plan(trial))
        return false;
    struct idset numas = {0};
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        for (unsigned nth = 0; nth < trial->plan.gpus_per_row; nth++)
            idset_add(&numas, trial_numa(trial, plan_gpu(&trial->plan, rank, nth)));
    IDSET_FOREACH (core, &trial->cores)
        CHECK(trial->holder[core] != NOBODY || !idset_has(&numas, core_of(trial, core)->numa));
    return true;
}

TEST(no_core_stays_idle_in_the_numa_node_of_a_gpu_in_use)
{
    trials_run(1000, VARY_CPUS | VARY_GPUS | VARY_THREADS | VARY_ORDER | VARY_SETS,
               deals_the_surplus);
}

/* What the ranks of one GPU hold together. */
static struct idset cores_on(const struct trial *trial, unsigned gpu)
{
    struct idset cores = {0};

    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        if (trial->ranks[rank].gpu == gpu)
            idset_unite(&cores, &trial->ranks[rank].cores);
    return cores;
}

/* Whether a GPU in use is wired to the core. */
static bool is_claimed(const struct trial *trial, unsigned core)
{
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        if (span_has(trial_gpu(trial, rank)->near, core))
            return true;
    return false;
}

/* Beyond a core for each of its ranks, a GPU holds a core only if no other GPU of the NUMA node is
 * wired to it instead, and none that is as near to it has two cores fewer. */
static bool divides_by_gpu(struct trial *trial)
{
    unsigned held[TRIAL_GPUS] = {0};

    if (!trial_has_locality(trial) || !trial_plan(trial) || !numas_suffice(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        held[trial->ranks[rank].gpu] += trial->ranks[rank].core_count;
    IDSET_FOREACH (core, &trial->cores) {
        if (trial->holder[core] == NOBODY)
            continue;
        unsigned owner = trial->ranks[trial->holder[core]].gpu;
        bool wired = span_has(trial->machine.gpus[owner].near, core);

        if (held[owner] == trial->ranks_on[owner])
            continue;
        CHECK(wired || !is_claimed(trial, core));
        for (unsigned rank = 0; rank < trial->rank_count; rank++)
            if (rank_numa(trial, rank) == core_of(trial, core)->numa &&
                span_has(trial_gpu(trial, rank)->near, core) == wired)
                CHECK(held[owner] <= held[trial->ranks[rank].gpu] + 1);
    }
    return true;
}

TEST(the_gpus_of_a_numa_node_take_their_wired_l3_groups_and_divide_the_rest_equally)
{
    trials_run(1500, VARY_CPUS | VARY_GPUS, divides_by_gpu);
}

static bool divides_by_rank(struct trial *trial)
{
    if (trial->pool.count == 0 || cores_are_traded(trial) || !trial_plan(trial))
        return false;
    for (unsigned a = 0; a < trial->rank_count; a++)
        for (unsigned b = 0; b < trial->rank_count; b++)
            if (trial->ranks[a].gpu == trial->ranks[b].gpu)
                CHECK(trial->ranks[a].core_count <= trial->ranks[b].core_count + 1);
    return true;
}

TEST(the_ranks_of_a_gpu_get_equal_cores_to_within_one)
{
    trials_run(1000, VARY_CPUS | VARY_GPUS | VARY_THREADS | VARY_LOCALITY, divides_by_rank);
}

static unsigned groups_touched(const struct trial *trial, const struct idset *cores)
{
    struct idset groups = {0};

    IDSET_FOREACH (core, cores)
        idset_add(&groups, core_of(trial, core)->l3);
    return idset_count(&groups);
}

/* Whether the cores can be dealt to that many, equal to within one, each inside one L3 group. */
static bool fits_in_groups(const struct trial *trial, const struct idset *cores, unsigned takers)
{
    unsigned sizes[TRIAL_CORES] = {0}, small = idset_count(cores) / takers, fewest = 0, most = 0;

    IDSET_FOREACH (core, cores)
        sizes[core_of(trial, core)->l3]++;
    for (unsigned l3 = 0; l3 < TRIAL_CORES; l3++) {
        if (howmany(sizes[l3], small + 1) > sizes[l3] / small)
            return false;
        fewest += howmany(sizes[l3], small + 1);
        most += sizes[l3] / small;
    }
    return fewest <= takers && takers <= most;
}

static bool respects_groups(struct trial *trial)
{
    if (!trial_has_locality(trial) || !trial_plan(trial) || !numas_suffice(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned gpu = trial->ranks[rank].gpu;
        struct idset held = cores_on(trial, gpu);

        if (fits_in_groups(trial, &held, trial->ranks_on[gpu]))
            CHECK_EQ(groups_touched(trial, &trial->ranks[rank].cores), 1);
    }
    return true;
}

TEST(no_rank_crosses_an_l3_group_if_its_gpus_cores_can_be_dealt_without)
{
    trials_run(1000, VARY_CPUS | VARY_GPUS, respects_groups);
}

static void check_even_split(const struct trial *trial)
{
    IDSET_FOREACH (core, &trial->cores)
        CHECK(trial->holder[core] != NOBODY);
    for (unsigned a = 0; a < trial->rank_count; a++)
        for (unsigned b = 0; b < a; b++)
            CHECK(within_one(trial->ranks[a].core_count, trial->ranks[b].core_count));
}

static bool splits_evenly(struct trial *trial)
{
    if (trial_has_locality(trial) || trial->job.ranks > idset_count(&trial->cores))
        return false;
    CHECK(trial_plan(trial));
    check_even_split(trial);
    if (fits_in_groups(trial, &trial->cores, trial->rank_count))
        for (unsigned rank = 0; rank < trial->rank_count; rank++)
            CHECK_EQ(groups_touched(trial, &trial->ranks[rank].cores), 1);
    return true;
}

TEST(unknown_locality_means_an_even_split_of_all_cores)
{
    trials_run(2000, VARY_CPUS | VARY_GPUS | VARY_LOCALITY, splits_evenly);
}

static bool serves_the_unknown(struct trial *trial)
{
    bool any = false;

    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count && trial_has_locality(trial); rank++) {
        if (trial_gpu(trial, rank)->near.count > 0)
            continue;
        CHECK(trial->ranks[rank].core_count >= idset_count(&trial->cores) / trial->rank_count);
        any = true;
    }
    return any;
}

TEST(a_gpu_of_unknown_locality_among_known_ones_gets_an_even_part)
{
    trials_run(1000, VARY_CPUS | VARY_LOCALITY, serves_the_unknown);
}

static bool binds_all(struct trial *trial)
{
    trial->request.bind = BIND_ALL;
    CHECK(trial_plan(trial));
    check_even_split(trial);
    if (trial->pool.count == 0 || trial->rank_count > idset_count(&trial->cores))
        return false;
    struct idset left = {0}; /* the NUMA nodes whose ranks went elsewhere */
    IDSET_FOREACH (core, &trial->cores)
        if (rank_numa(trial, (unsigned)trial->holder[core]) != core_of(trial, core)->numa)
            idset_add(&left, rank_numa(trial, (unsigned)trial->holder[core]));
    IDSET_FOREACH (core, &trial->cores)
        if (idset_has(&left, core_of(trial, core)->numa))
            CHECK_EQ(rank_numa(trial, (unsigned)trial->holder[core]), core_of(trial, core)->numa);
    return true;
}

TEST(bind_all_deals_every_core_evenly_nearest_first)
{
    trials_run(1000, VARY_CPUS | VARY_GPUS, binds_all);
}
