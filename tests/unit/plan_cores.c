/* Which cores ranks get for their requests. */
#include "plan_trial.h"

static bool cores_suffice(const struct trial *trial)
{
    return trial->facts.launch.ranks * trial->most_cores <= idset_count(&trial->cores);
}

static bool gets_whole_cores(struct trial *trial)
{
    unsigned holders[TRIAL_CORES] = {0}, cores = idset_count(&trial->cores);

    if (trial->settings.bind == BIND_KEEP || !trial_plan(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct outcome *own = &trial->ranks[rank];
        struct idset whole = {0};

        IDSET_FOREACH (core, &own->cores) {
            struct idset cpus = trial_cpus_of(trial, core);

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
    if (trial->settings.bind == BIND_KEEP || trial->threads == 1 || !trial_plan(trial))
        return false;
    unsigned fair = idset_count(&trial->cores) / trial->rank_count;
    unsigned least = MIN(fair, trial->fewest_cores);
    bool someone_lacks = false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        CHECK(trial->ranks[rank].core_count >= least);
        someone_lacks |= idset_count(&trial->ranks[rank].cpus) < trial->threads;
    }
    if (!someone_lacks || fair == 0)
        return true;
    CHECK(!cores_suffice(trial));
    IDSET_FOREACH (core, &trial->cores) {
        struct idset cpus = trial_cpus_of(trial, core);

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
    unsigned fair = idset_count(&trial->cores) / trial->facts.launch.ranks;

    trial->facts.launch.cores_per_rank = 1 + test_random(fair + 1);
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        CHECK(trial->ranks[rank].core_count >= MIN(trial->facts.launch.cores_per_rank, fair));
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
    trial_ask_for_one(trial);
    CHECK(trial_plan(trial));
    unsigned needed = trial->most_cores;
    if (trial->fewest_cores < trial->most_cores && !trial_numas_suffice(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = trial_home(trial, rank), farthest = 0;

        IDSET_FOREACH (core, &trial->ranks[rank].cores)
            farthest = MAX(farthest, topology_distance(&trial->machine.topology, home,
                                                       trial_core(trial, core)->numa));
        if (farthest == 10)
            continue;
        CHECK(trial_ranks_in(trial, home) * needed > trial_cores_in(trial, home));
        CHECK(trial->ranks[rank].core_count <= needed);
        /* Every nearer core went to meet a request. */
        IDSET_FOREACH (core, &trial->cores)
            if (topology_distance(&trial->machine.topology, home, trial_core(trial, core)->numa) <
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
    trial_ask_for_one(trial);
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = trial_home(trial, rank);

        stranded |= trial_cores_in(trial, home) == 0;
        all_near &= trial_cores_in(trial, home) >= trial_ranks_in(trial, home);
    }
    CHECK(!stranded || trial_warnings(trial, "no core near") == 1);
    CHECK(!all_near || trial_warnings(trial, "no core near") == 0);
    return true;
}

TEST(gpus_without_near_cores_get_one_warning_and_others_none)
{
    trials_run(1000, VARY_CPUS, warns_of_distance);
}

/* An even part of the pool, but no more than the poorest rank would get of a whole node. */
static unsigned cores_due(const struct trial *trial)
{
    unsigned due = idset_count(&trial->cores) / trial->rank_count;

    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = trial_home(trial, rank), cores = 0;

        for (unsigned core = 0; core < trial->machine.topology.count.cores; core++)
            cores += trial_core(trial, core)->numa == home;
        due = MIN(due, cores / trial_ranks_in(trial, home));
    }
    return due;
}

static bool starves_nobody(struct trial *trial)
{
    struct idset unasked[TRIAL_RANKS];
    bool comfortable = true;

    if (trial->pool.count == 0 || !cores_suffice(trial) || !trial_has_locality(trial))
        return false;
    CHECK(trial_plan(trial));
    const unsigned due = cores_due(trial);
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        CHECK(trial->ranks[rank].core_count >= due / 4);
        unasked[rank] = trial->ranks[rank].cores;
    }
    trial_ask_for_one(trial);
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        comfortable &= trial->ranks[rank].core_count * 4 > due && trial_warnings(trial, "") == 0;
    for (unsigned rank = 0; comfortable && rank < trial->rank_count; rank++)
        CHECK(idset_equal(&unasked[rank], &trial->ranks[rank].cores));
    return true;
}

TEST(ranks_that_ask_for_nothing_stay_near_unless_one_would_be_starved)
{
    trials_run(1500, VARY_CPUS | VARY_GPUS, starves_nobody);
}
