#include "plan/carve.h"

#include "base/idset.h"

enum { UNCUT = UINT16_MAX };

/* Neighbouring cores of one L3 group, and how many whole pieces they are to hold. */
struct run {
    uint16_t first, count, slots;
};

struct carving {
    const uint16_t *l3;
    uint16_t *piece_of;
    unsigned count, size;  /* a large piece has size + 1 cores */
    unsigned large, small; /* how many are still to be cut */
    uint16_t next_piece;
};

static unsigned large_slots(struct run run, unsigned size)
{
    return MIN(run.slots, run.count - run.slots * size);
}

/* Each run holds as many small pieces as fit, and its spare cores make some of them large. While
 * there are slots to spare but too few large ones, a slot is given up where that makes the most. */
static void count_slots(const struct carving *carving, struct run *runs, unsigned run_count)
{
    unsigned slots = 0, large = 0;

    for (unsigned i = 0; i < run_count; i++) {
        slots += runs[i].slots = (uint16_t)(runs[i].count / carving->size);
        large += large_slots(runs[i], carving->size);
    }
    while (large < carving->large && slots > carving->small + large) {
        struct run *best = NULL;
        unsigned best_gain = 0;

        for (struct run *run = runs; run < runs + run_count; run++) {
            struct run fewer = {run->first, run->count, (uint16_t)MAX(run->slots - 1, 0)};
            unsigned before = large_slots(*run, carving->size);

            if (large_slots(fewer, carving->size) > before + best_gain) {
                best_gain = large_slots(fewer, carving->size) - before;
                best = run;
            }
        }
        if (!best)
            return;
        best->slots--;
        slots--;
        large += best_gain;
    }
}

/* The place after the `wanted` uncut cores from `at` on. */
static unsigned skip_uncut(const struct carving *carving, unsigned at, unsigned wanted)
{
    for (; wanted > 0; at++)
        wanted -= carving->piece_of[at] == UNCUT;
    return at;
}

static unsigned cut(struct carving *carving, unsigned at, bool large)
{
    unsigned end = skip_uncut(carving, at, carving->size + large);

    for (; at < end; at++)
        if (carving->piece_of[at] == UNCUT)
            carving->piece_of[at] = carving->next_piece;
    carving->next_piece++;
    --*(large ? &carving->large : &carving->small);
    return end;
}

static void cut_inside_runs(struct carving *carving)
{
    struct run runs[IDSET_LIMIT];
    unsigned run_count = 0;

    for (unsigned at = 0; at < carving->count; at++) {
        if (at == 0 || carving->l3[at] != carving->l3[at - 1])
            runs[run_count++] = (struct run){.first = (uint16_t)at};
        runs[run_count - 1].count++;
    }
    count_slots(carving, runs, run_count);
    for (unsigned i = 0; i < run_count; i++) {
        unsigned at = runs[i].first,
                 large = MIN(large_slots(runs[i], carving->size), carving->large);

        for (unsigned slot = 0; slot < runs[i].slots && (slot < large || carving->small > 0);
             slot++)
            at = cut(carving, at, slot < large);
    }
}

static void cut_across_runs(struct carving *carving)
{
    for (unsigned at = 0; carving->large + carving->small > 0;) {
        unsigned end = skip_uncut(carving, at, carving->size);
        bool small_ends_a_run = end == carving->count || carving->l3[end] != carving->l3[end - 1];

        at = cut(carving, at, carving->small == 0 || (carving->large > 0 && !small_ends_a_run));
    }
}

void carve(const uint16_t *l3, unsigned count, unsigned pieces, uint16_t *piece_of)
{
    struct carving carving = {
        l3, piece_of, count, count / pieces, count % pieces, pieces - count % pieces, 0,
    };
    uint16_t number_of[IDSET_LIMIT], numbered = 0;

    for (unsigned at = 0; at < count; at++)
        piece_of[at] = number_of[at] = UNCUT;
    cut_inside_runs(&carving);
    cut_across_runs(&carving);
    for (unsigned at = 0; at < count; at++) {
        if (number_of[piece_of[at]] == UNCUT)
            number_of[piece_of[at]] = numbered++;
        piece_of[at] = number_of[piece_of[at]];
    }
}
