#include "test.h"

#include "vendor/amd/amd.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    bool ignored;
    unsigned count;
    struct idset cus;
};

/* HIP takes eight characters for each word, from the end. Since 2026 it does not stop at the
 * eighth. test_hip.py holds the first kind to the real HIP; the second follows its source. */
static struct reading read_as_hip(const char *text, unsigned cus, bool stops)
{
    struct reading reading = {0};
    const char *start = text + strlen(text);

    for (unsigned first = 0; first / 4 < cus / 4; first += 32) {
        char word[9] = "";

        start -= 8;
        memcpy(word, start, 8);
        unsigned long long bits = strtoull(stops ? word : start, NULL, 16);

        reading.count += (unsigned)__builtin_popcountll(bits);
        for (unsigned bit = 0; bit < 32; bit++)
            if (bits >> bit & 1)
                idset_add(&reading.cus, first + bit);
    }
    reading.ignored = reading.count >= cus / 4 * 4;
    return reading;
}

static bool check_text(const struct gpu *gpu, const struct idset *cus)
{
    char text[HIP_MASK_SIZE];

    if (!hip_mask_format(gpu, cus, text))
        return false;
    struct reading old = read_as_hip(text, gpu->cus, true);
    struct reading late = read_as_hip(text, gpu->cus, false);

    CHECK(!old.ignored && idset_equal(&old.cus, cus));
    CHECK_EQ(old.count, idset_count(cus));
    idset_intersect(&late.cus, cus);
    CHECK(late.ignored || idset_equal(&late.cus, cus));
    return true;
}

/* CUs and row of the MI250X, MI210, MI100, MI300A, MI300X and MI350X, and of their partitions. */
static const unsigned chips[][2] = {{110, 8}, {104, 8},  {120, 8}, {228, 24}, {304, 32}, {256, 32},
                                    {76, 8},  {152, 16}, {64, 8},  {128, 16}, {32, 4}};

TEST(every_equal_share_of_an_instinct_has_a_text_that_costs_no_hip_a_cu)
{
    for (size_t chip = 0; chip < LENGTH(chips); chip++) {
        const struct gpu gpu = {.cus = chips[chip][0], .target = "gfx942"};
        const unsigned row = chips[chip][1], grain = gpu.cus > 120 || row == 4 ? row / 4 : 1;

        for (unsigned sharers = 2; sharers <= 16; sharers++) {
            unsigned in_rows = gpu.cus / row / sharers * row, next = in_rows * sharers;

            for (unsigned slot = 0; slot < sharers; slot++) {
                unsigned grains = gpu.cus / grain / sharers + (slot < gpu.cus / grain % sharers);
                struct idset cus = {0};

                idset_add_range(&cus, slot * in_rows, in_rows);
                idset_add_range(&cus, next, grains * grain - in_rows);
                next += grains * grain - in_rows;
                CHECK(check_text(&gpu, &cus));
            }
        }
    }
}

TEST(any_text_that_is_written_for_a_mask_costs_no_hip_a_cu)
{
    unsigned written = 0;

    for (unsigned seed = 0; seed < 2000; seed++) {
        test_seed(seed);
        const struct gpu gpu = {.cus = chips[test_random(LENGTH(chips))][0], .target = "gfx90a"};
        struct idset cus = {0};

        for (unsigned ranges = 1 + test_random(3); ranges > 0; ranges--) {
            unsigned first = test_random(gpu.cus);

            idset_add_range(&cus, first, 1 + test_random(gpu.cus - first));
        }
        written += check_text(&gpu, &cus);
    }
    CHECK(written > 1500);
}

TEST(gpus_whose_masks_hip_misreads_get_no_text)
{
    const struct gpu gpus[] = {{.cus = 20, .target = "gfx942"},
                               {.cus = 38, .target = "gfx942"},
                               {.cus = 96, .target = "gfx1100"},
                               {.cus = 256, .target = "gfx1250"}};
    struct idset cus = {0};

    idset_add_range(&cus, 0, 8);
    for (size_t i = 0; i < LENGTH(gpus); i++)
        CHECK(!check_text(&gpus[i], &cus));
}
