/* How the cores that no request needs are divided. */
#include "plan_trial.h"

static bool deals_the_surplus(struct trial *trial)
{
    if (trial->pool.count == 0 || !trial_plan(trial))
        return false;
    struct idset numas = {0};
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        for (unsigned nth = 0; nth < trial->job.gpus_per_rank; nth++)
            idset_add(&numas, trial_numa(trial, trial_nth_gpu(trial, rank, nth)));
    IDSET_FOREACH (core, &trial->cores)
        CHECK(trial->holder[core] != NOBODY || !idset_has(&numas, trial_core(trial, core)->numa));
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

    trial_ask_for_one(trial);
    if (!trial_has_locality(trial) || !trial_plan(trial) || !trial_numas_suffice(trial))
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
            if (trial_home(trial, rank) == trial_core(trial, core)->numa &&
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
    if (trial->pool.count == 0 || trial->fewest_cores < trial->most_cores || !trial_plan(trial))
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
        idset_add(&groups, trial_core(trial, core)->l3);
    return idset_count(&groups);
}

/* Whether the cores can be divided among that many, equal to within one, each inside one L3 group.
 */
static bool fits_in_groups(const struct trial *trial, const struct idset *cores, unsigned takers)
{
    unsigned sizes[TRIAL_CORES] = {0}, small = idset_count(cores) / takers, fewest = 0, most = 0;

    IDSET_FOREACH (core, cores)
        sizes[trial_core(trial, core)->l3]++;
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
    if (!trial_has_locality(trial) || !trial_plan(trial) || !trial_numas_suffice(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned gpu = trial->ranks[rank].gpu;
        struct idset held = cores_on(trial, gpu);

        if (fits_in_groups(trial, &held, trial->ranks_on[gpu]))
            CHECK_EQ(groups_touched(trial, &trial->ranks[rank].cores), 1);
    }
    return true;
}

TEST(no_rank_crosses_an_l3_group_if_its_gpus_cores_can_be_split_without)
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
    if (trial_has_locality(trial) || trial->facts.launch.ranks > idset_count(&trial->cores))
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
    trial->settings.bind = BIND_ALL;
    CHECK(trial_plan(trial));
    check_even_split(trial);
    if (trial->pool.count == 0 || trial->rank_count > idset_count(&trial->cores))
        return false;
    struct idset left = {0}; /* the NUMA nodes whose ranks went elsewhere */
    IDSET_FOREACH (core, &trial->cores)
        if (trial_home(trial, (unsigned)trial->holder[core]) != trial_core(trial, core)->numa)
            idset_add(&left, trial_home(trial, (unsigned)trial->holder[core]));
    IDSET_FOREACH (core, &trial->cores)
        if (idset_has(&left, trial_core(trial, core)->numa))
            CHECK_EQ(trial_home(trial, (unsigned)trial->holder[core]),
                     trial_core(trial, core)->numa);
    return true;
}

TEST(bind_all_deals_every_core_evenly_nearest_first)
{
    trials_run(1000, VARY_CPUS | VARY_GPUS, binds_all);
}
