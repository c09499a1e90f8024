/* Which GPUs ranks get. */
#include "plan_trial.h"

#include <string.h>

/* The nth GPU of the pool once the bias has turned it, as a place in the machine. */
static unsigned pool_at(const struct trial *trial, unsigned nth)
{
    CHECK(trial->pool.count > 0);
    return trial->pool.at[(nth + trial->settings.device_bias) % trial->pool.count];
}

static const struct gpu *pool_gpu(const struct trial *trial, unsigned nth)
{
    return &trial->machine.gpus[pool_at(trial, nth)];
}

static bool pool_is_uniform(const struct trial *trial)
{
    for (unsigned i = 0; i < trial->pool.count; i++)
        if (pool_gpu(trial, i)->cus != pool_gpu(trial, 0)->cus)
            return false;
    return true;
}

/* Whether cores cannot sway the choice: each GPU's NUMA node has one for every rank it may get. */
static bool cores_are_ample(const struct trial *trial)
{
    unsigned most[TRIAL_NUMAS] = {0};

    for (unsigned i = 0; i < trial->pool.count; i++) {
        unsigned numa = trial_numa(trial, pool_gpu(trial, i));

        most[numa] += howmany(trial->facts.launch.ranks, trial->pool.count);
        if (trial_cores_in(trial, numa) < MIN(most[numa], trial->facts.launch.ranks))
            return false;
    }
    return true;
}

static bool stays_in_the_pool(struct trial *trial)
{
    unsigned wanted = MAX(trial->settings.gpus_per_rank, 1);
    struct idset pool = {0};

    if (!trial_plan(trial))
        return false;
    for (unsigned i = 0; i < trial->pool.count; i++)
        idset_add(&pool, trial->pool.at[i]);
    CHECK(!trial->job.problem.others.exist);
    CHECK_EQ(trial->rank_count, trial->facts.launch.ranks);
    CHECK_EQ(trial->job.gpus_per_rank, MIN(wanted, trial->pool.count));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        struct idset own = {0};

        for (unsigned nth = 0; nth < trial->job.gpus_per_rank; nth++)
            idset_add(&own, (unsigned)(trial_nth_gpu(trial, rank, nth) - trial->machine.gpus));
        CHECK_EQ(idset_count(&own), trial->job.gpus_per_rank);
        CHECK(idset_includes(&pool, &own));
    }
    CHECK(trial->pool.count >= (wanted == ALL_GPUS ? 1 : wanted) || trial_warnings(trial, "") > 0);
    return true;
}

TEST(every_rank_gets_as_many_gpus_of_the_pool_as_it_asked_for_or_a_warning)
{
    trials_run(1000, VARY_ALL, stays_in_the_pool);
}

static void check_in_turn(const struct trial *trial)
{
    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        CHECK_EQ(trial->ranks[rank].gpu, pool_at(trial, rank));
}

static bool one_each(struct trial *trial)
{
    trial->facts.launch.ranks = trial->pool.count;
    if (trial->pool.count == 0 || !trial_plan(trial))
        return false;
    check_in_turn(trial);
    return true;
}

TEST(with_a_gpu_for_each_rank_r_gets_gpu_r)
{
    trials_run(500, VARY_ALL & ~VARY_SETS & ~VARY_ORDER, one_each);
}

static bool takes_turns(struct trial *trial)
{
    unsigned in_blocks[TRIAL_GPUS];

    if (trial->pool.count == 0 || !trial_plan(trial))
        return false;
    memcpy(in_blocks, trial->ranks_on, sizeof in_blocks);
    trial->settings.order = ORDER_CYCLIC;
    CHECK(trial_plan(trial));
    CHECK(memcmp(in_blocks, trial->ranks_on, sizeof in_blocks) == 0);
    for (unsigned rank = 0, turn = 0; rank < trial->rank_count; turn++) {
        if (in_blocks[pool_at(trial, turn)] > turn / trial->pool.count)
            CHECK_EQ(trial->ranks[rank++].gpu, pool_at(trial, turn));
    }
    return true;
}

TEST(in_cyclic_order_gpus_take_their_ranks_in_turn)
{
    trials_run(500, VARY_ALL & ~VARY_SETS & ~VARY_ORDER, takes_turns);
}

static bool counts_modulo(struct trial *trial)
{
    trial->settings.order = ORDER_MODULO;
    if (trial->pool.count == 0 || !trial_plan(trial))
        return false;
    check_in_turn(trial);
    return true;
}

TEST(in_the_order_of_amds_scripts_rank_r_gets_gpu_r_mod_g)
{
    trials_run(200, VARY_ALL & ~VARY_SETS & ~VARY_ORDER, counts_modulo);
}

static bool follows_the_program(struct trial *trial)
{
    trial->settings.device_bias = 0;
    trial->facts.launch.picks_device = one_in(2);
    trial->settings.visible = trial->facts.launch.picks_device ? VISIBLE_DEFAULT : VISIBLE_ALL;
    if (trial->pool.count == 0 || (!trial->env[0] && trial->pool.count < trial->machine.gpu_count))
        return false;
    CHECK(trial_plan(trial));
    check_in_turn(trial);
    return true;
}

TEST(a_program_that_picks_its_device_is_placed_on_gpu_r_mod_g)
{
    trials_run(500, VARY_CPUS | VARY_GPUS | VARY_LOCALITY, follows_the_program);
}

/* How many sockets, NUMA nodes and packages the GPUs with more than `above` ranks lie in. */
struct spread {
    unsigned sockets, numas, packages;
};

static struct spread spread_of(const struct trial *trial, int above)
{
    struct idset sockets = {0}, numas = {0}, packages = {0};

    for (unsigned i = 0; i < trial->pool.count; i++) {
        if ((int)trial->ranks_on[pool_at(trial, i)] > above) {
            idset_add(&sockets, trial_socket(trial, pool_gpu(trial, i)));
            idset_add(&numas, trial_numa(trial, pool_gpu(trial, i)));
            idset_add(&packages, pool_gpu(trial, i)->physical);
        }
    }
    return (struct spread){idset_count(&sockets), idset_count(&numas), idset_count(&packages)};
}

static bool spreads(struct trial *trial)
{
    unsigned ranks = trial->facts.launch.ranks;

    if (ranks >= trial->pool.count || !cores_are_ample(trial))
        return false;
    CHECK(trial_plan(trial));
    struct spread all = spread_of(trial, -1), used = spread_of(trial, 0);
    CHECK_EQ(used.sockets, MIN(ranks, all.sockets));
    CHECK_EQ(used.numas, MIN(ranks, all.numas));
    CHECK_EQ(used.packages, MIN(ranks, all.packages));
    CHECK_EQ(trial->ranks[0].gpu, pool_at(trial, 0));
    return true;
}

TEST(few_ranks_spread_over_sockets_numa_nodes_and_packages_from_the_first_gpu)
{
    trials_run(2000, VARY_GPUS, spreads);
}

static bool seeks_near_cores(struct trial *trial)
{
    bool crowded = false, room = false;

    if (trial->facts.launch.ranks >= trial->pool.count)
        return false;
    CHECK(trial_plan(trial));
    for (unsigned i = 0; i < trial->pool.count; i++) {
        unsigned numa = trial_numa(trial, pool_gpu(trial, i));
        unsigned cores = trial_cores_in(trial, numa), ranks = trial_ranks_in(trial, numa);

        CHECK(trial->ranks_on[pool_at(trial, i)] <= 1);
        crowded |= ranks > cores;
        room |= ranks < cores && trial->ranks_on[pool_at(trial, i)] == 0;
    }
    CHECK(!(crowded && room));
    return true;
}

TEST(few_ranks_prefer_gpus_with_allowed_cores_near_them)
{
    trials_run(2000, VARY_GPUS | VARY_CPUS, seeks_near_cores);
}

static bool balances(struct trial *trial)
{
    if (trial->pool.count == 0 || trial->facts.launch.ranks <= trial->pool.count)
        return false;
    CHECK(trial_plan(trial));
    for (unsigned a = 0; a < trial->pool.count; a++) {
        unsigned on_a = trial->ranks_on[pool_at(trial, a)], cus_a = pool_gpu(trial, a)->cus;

        CHECK(on_a > 0);
        for (unsigned b = 0; b < trial->pool.count; b++) {
            unsigned on_b = trial->ranks_on[pool_at(trial, b)], cus_b = pool_gpu(trial, b)->cus;

            if (cus_a == cus_b)
                CHECK(within_one(on_a, on_b));
            else
                CHECK((cus_a < cus_b || on_a >= on_b) && (on_a - 1) * cus_b < (on_b + 1) * cus_a);
        }
    }
    unsigned changes = 0;
    for (unsigned rank = 1; rank < trial->rank_count; rank++)
        if (trial->ranks[rank].gpu != trial->ranks[rank - 1].gpu)
            CHECK_EQ(trial->ranks[rank].gpu, pool_at(trial, ++changes));
    CHECK_EQ(changes, trial->pool.count - 1);
    return true;
}

TEST(many_ranks_fill_every_gpu_by_its_cus_and_neighbours_share)
{
    trials_run(1000, VARY_GPUS | VARY_CPUS | VARY_THREADS | VARY_LOCALITY, balances);
}

static bool spreads_the_extra(struct trial *trial)
{
    unsigned gpus = trial->pool.count, ranks = trial->facts.launch.ranks;

    if (gpus == 0 || ranks < gpus || ranks % gpus == 0 || !pool_is_uniform(trial) ||
        !cores_are_ample(trial))
        return false;
    CHECK(trial_plan(trial));
    CHECK_EQ(spread_of(trial, (int)(ranks / gpus)).numas,
             MIN(ranks % gpus, spread_of(trial, 0).numas));
    return true;
}

TEST(extra_ranks_spread_over_numa_nodes)
{
    trials_run(2000, VARY_GPUS, spreads_the_extra);
}

/* Whether the pool falls into sets of that size that each lie in one NUMA node, or package. */
static bool pool_divides(const struct trial *trial, unsigned size, bool by_package)
{
    unsigned count[TRIAL_GPUS] = {0}, sets = 0;

    for (unsigned i = 0; i < trial->pool.count; i++) {
        const struct gpu *gpu = pool_gpu(trial, i);

        sets += ++count[by_package ? gpu->physical : trial_numa(trial, gpu)] % size == 0;
    }
    return sets == trial->pool.count / size;
}

static bool forms_close_sets(struct trial *trial)
{
    unsigned size = trial->settings.gpus_per_rank = 2 + test_random(3);
    const struct gpu *first_of[TRIAL_GPUS] = {0};
    unsigned used = 0, sets = trial->pool.count / size;

    if (sets == 0)
        return false;
    CHECK(trial_plan(trial));
    bool by_package = pool_divides(trial, size, true), by_numa = pool_divides(trial, size, false);
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct gpu *first = trial_gpu(trial, rank);

        CHECK(!trial->ranks[rank].masked);
        for (unsigned nth = 0; nth < size; nth++) {
            const struct gpu *gpu = trial_nth_gpu(trial, rank, nth);
            unsigned place = (unsigned)(gpu - trial->machine.gpus);

            CHECK(!by_package || gpu->physical == first->physical);
            CHECK(!by_numa || trial_numa(trial, gpu) == trial_numa(trial, first));
            CHECK(!first_of[place] || first_of[place] == first);
            used += !first_of[place];
            first_of[place] = first;
        }
    }
    CHECK_EQ(used, size * MIN(trial->rank_count, sets));
    return true;
}

TEST(the_gpus_of_a_rank_are_close_and_shared_only_as_a_whole_set)
{
    trials_run(1000, VARY_GPUS | VARY_CPUS, forms_close_sets);
}

static bool offers_slots(struct trial *trial)
{
    unsigned slots = trial->settings.lease_slots = 1 + test_random(4);

    trial->facts.launch.ranks = 1;
    if (trial->pool.count == 0)
        return false;
    CHECK(trial_plan(trial));
    CHECK_EQ(trial->rank_count, slots * trial->pool.count);
    unsigned on[TRIAL_GPUS] = {0};
    for (unsigned need = 0; need < trial->rank_count; need++) {
        CHECK_EQ(trial->job.plan.ranks[need].slot,
                 on[trial_nth_gpu(trial, need, 0) - trial->machine.gpus]++);
        CHECK_EQ(trial->job.plan.ranks[need].sharers, slots);
    }
    for (unsigned i = 0; i < trial->pool.count; i++)
        CHECK_EQ(on[trial->pool.at[i]], slots);
    return true;
}

TEST(a_lease_has_the_same_number_of_slots_on_every_gpu)
{
    trials_run(300, VARY_GPUS | VARY_CPUS | VARY_THREADS | VARY_LOCALITY, offers_slots);
}
