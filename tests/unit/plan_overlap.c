/* Shares that overlap. */
#include "plan/plan.h"
#include "test.h"

enum { MOST_SHARERS = 24 };

static const struct gpu gpus[] = {
    {.cus = 110, .grain = 1, .cu_row = 8},  {.cus = 228, .grain = 6, .cu_row = 24},
    {.cus = 304, .grain = 8, .cu_row = 32}, {.cus = 96, .grain = 2, .cu_row = 12},
    {.cus = 38, .grain = 1, .cu_row = 4},
};

static unsigned whole_runs(const struct idset *cus, const struct gpu *gpu, unsigned size)
{
    unsigned count = 0;

    for (unsigned first = 0; first < gpu->cus; first += size) {
        struct idset run = {0};

        idset_add_range(&run, first, size);
        count += idset_includes(cus, &run);
    }
    return count;
}

static void check_equal_shares(const struct gpu *gpu, unsigned sharers, unsigned overlap)
{
    const unsigned grains = gpu->cus / gpu->grain * overlap;
    unsigned served[MAX_CUS] = {0};

    for (unsigned slot = 0; slot < sharers; slot++) {
        const struct cu_share share = cu_share(gpu, (struct sharing){slot, sharers, overlap, NULL});

        CHECK(share.count >= grains / sharers * gpu->grain);
        CHECK(share.count <= howmany(grains, sharers) * gpu->grain);
        CHECK_EQ(whole_runs(&share.cus, gpu, gpu->grain) * gpu->grain, share.count);
        CHECK(whole_runs(&share.cus, gpu, gpu->cu_row) >=
              gpu->cus / gpu->cu_row / sharers * overlap);
        IDSET_FOREACH (cu, &share.cus)
            served[cu]++;
    }
    for (unsigned cu = 0; cu < MAX_CUS; cu++)
        CHECK_EQ(served[cu], cu < gpu->cus ? overlap : 0);
}

TEST(under_overlap_n_each_cu_serves_n_ranks_in_equal_shares_of_whole_rows_and_grains)
{
    for (size_t i = 0; i < LENGTH(gpus); i++)
        for (unsigned sharers = 2; sharers <= MOST_SHARERS; sharers++)
            for (unsigned overlap = 1; overlap < sharers; overlap++)
                check_equal_shares(&gpus[i], sharers, overlap);
}

TEST(overlap_lets_more_ranks_divide_a_gpu_than_it_has_grains)
{
    CHECK_EQ(cu_share(&gpus[2], (struct sharing){0, 40, 1, NULL}).count, 0);
    check_equal_shares(&gpus[2], 40, 2);
}

TEST(an_overlap_of_all_sharers_is_no_mask)
{
    CHECK_EQ(cu_share(&gpus[0], (struct sharing){1, 4, 4, NULL}).count, 0);
    CHECK_EQ(cu_share(&gpus[0], (struct sharing){1, 4, 9, NULL}).count, 0);
}

TEST(an_unequal_part_grows_n_times_up_to_the_whole_gpu_and_no_cu_idles)
{
    for (unsigned trial = 0; trial < 2000; trial++) {
        const struct gpu *gpu = &gpus[test_random(LENGTH(gpus))];
        const unsigned sharers = 2 + test_random(6), overlap = 2 + test_random(4);
        unsigned weights[MOST_SHARERS];
        struct idset used = {0};

        for (unsigned slot = 0; slot < sharers; slot++)
            weights[slot] = 1 + test_random(8);
        for (unsigned slot = 0; slot < sharers; slot++) {
            const unsigned part = cu_share(gpu, (struct sharing){slot, sharers, 1, weights}).count;
            struct cu_share share =
                cu_share(gpu, (struct sharing){slot, sharers, overlap, weights});

            CHECK_EQ(share.count, MIN(part * overlap, gpu->cus));
            CHECK_EQ(whole_runs(&share.cus, gpu, gpu->grain) * gpu->grain, share.count);
            idset_unite(&used, &share.cus);
        }
        CHECK_EQ(idset_count(&used), gpu->cus);
    }
}
