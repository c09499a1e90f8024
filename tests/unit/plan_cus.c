/* How ranks that share a GPU divide its CUs. */
#include "plan_trial.h"

static bool holds_range(const struct idset *cus, unsigned first, unsigned count)
{
    struct idset range = {0};

    idset_add_range(&range, first, count);
    return idset_includes(cus, &range);
}

/* How many of the aligned runs of that size the mask holds in full. */
static unsigned whole_runs(const struct idset *cus, const struct gpu *gpu, unsigned size)
{
    unsigned count = 0;

    for (unsigned first = 0; first < gpu->cus; first += size)
        count += holds_range(cus, first, size);
    return count;
}

static bool masks_partition(struct trial *trial)
{
    struct idset taken[TRIAL_GPUS] = {0};
    bool any = false;

    if (trial->pool.count == 0 || !trial_plan(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct outcome *own = &trial->ranks[rank];
        const struct gpu *gpu = trial_gpu(trial, rank);
        unsigned sharers = trial->ranks_on[own->gpu], before = idset_count(&taken[own->gpu]);

        CHECK_EQ(own->masked, sharers > 1 && gpu->grain > 0 && gpu->cus / gpu->grain >= sharers &&
                                  !trial->settings.overlap && trial->job.gpus_per_rank == 1);
        if (!own->masked)
            continue;
        any = true;
        CHECK(idset_count(&own->cus) > 0);
        CHECK_EQ(whole_runs(&own->cus, gpu, gpu->grain) * gpu->grain, idset_count(&own->cus));
        idset_unite(&taken[own->gpu], &own->cus);
        CHECK_EQ(idset_count(&taken[own->gpu]), before + idset_count(&own->cus));
    }
    for (unsigned gpu = 0; gpu < trial->machine.gpu_count; gpu++)
        CHECK(idset_count(&taken[gpu]) == 0 ||
              holds_range(&taken[gpu], 0, trial->machine.gpus[gpu].cus));
    return any;
}

TEST(only_sharers_are_masked_in_disjoint_whole_grains_that_cover_the_gpu)
{
    trials_run(1500, VARY_ALL, masks_partition);
}

static bool masks_are_equal(struct trial *trial)
{
    bool any = false;

    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct outcome *own = &trial->ranks[rank];

        if (!own->masked)
            continue;
        const struct gpu *gpu = trial_gpu(trial, rank);
        unsigned sharers = trial->ranks_on[own->gpu], grains = gpu->cus / gpu->grain;
        any = true;
        CHECK(idset_count(&own->cus) >= grains / sharers * gpu->grain);
        CHECK(idset_count(&own->cus) <= howmany(grains, sharers) * gpu->grain);
        CHECK(whole_runs(&own->cus, gpu, gpu->cu_row) >= gpu->cus / gpu->cu_row / sharers);
    }
    return any;
}

TEST(masks_are_equal_to_within_a_grain_and_hold_as_many_whole_rows_as_all_can_have)
{
    trials_run(1000, VARY_GPUS, masks_are_equal);
}

static bool follows_shares(struct trial *trial)
{
    struct settings *settings = &trial->settings;
    unsigned sharers = settings->share_count = 2 + test_random(4), total = 0;

    trial->facts.launch.ranks = sharers * trial->pool.count;
    for (unsigned i = 0; i < sharers; i++)
        total += settings->shares[i] = 1 + test_random(6);
    CHECK(sharers > 1);
    if (trial->pool.count == 0 || trial->facts.launch.ranks > TRIAL_RANKS || !trial_plan(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct gpu *gpu = trial_gpu(trial, rank);
        const struct outcome *own = &trial->ranks[rank];

        if (gpu->grain == 0 || gpu->cus / gpu->grain < total)
            continue;
        unsigned due = gpu->cus / gpu->grain * settings->shares[rank % sharers];
        CHECK(own->masked);
        CHECK(idset_count(&own->cus) >= due / total * gpu->grain);
        CHECK(idset_count(&own->cus) <= howmany(due, total) * gpu->grain);
        CHECK(whole_runs(&own->cus, gpu, gpu->cu_row) >= due / total * gpu->grain / gpu->cu_row);
    }
    return true;
}

TEST(cu_shares_are_met_to_within_a_grain_in_whole_rows_first)
{
    trials_run(500, VARY_GPUS, follows_shares);
}

static bool refuses_too_few_shares(struct trial *trial)
{
    if (trial->pool.count == 0)
        return false;
    trial->settings.share_count = 2;
    trial->settings.shares[0] = 3;
    trial->settings.shares[1] = 1;
    trial->facts.launch.ranks = 2 * trial->pool.count + 1;
    CHECK(!trial_plan(trial));
    return true;
}

TEST(cu_shares_with_fewer_parts_than_a_gpu_has_ranks_are_refused)
{
    trials_run(100, VARY_GPUS, refuses_too_few_shares);
}
