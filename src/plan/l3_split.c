/* Cuts a list of cores into equal pieces along the edges of its L3 groups. */
#include "plan/steps.h"

enum { UNCUT = UINT16_MAX };

/* Neighbouring cores of one L3 group, and how many whole pieces they are to hold. */
struct run {
    uint16_t first, count, slots;
};

struct split {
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
static void count_slots(const struct split *split, struct run *runs, unsigned run_count)
{
    unsigned slots = 0, large = 0;

    for (unsigned i = 0; i < run_count; i++) {
        slots += runs[i].slots = (uint16_t)(runs[i].count / split->size);
        large += large_slots(runs[i], split->size);
    }
    while (large < split->large && slots > split->small + large) {
        struct run *best = NULL;
        unsigned best_gain = 0;

        for (struct run *run = runs; run < runs + run_count; run++) {
            struct run fewer = {run->first, run->count, (uint16_t)MAX(run->slots - 1, 0)};
            unsigned before = large_slots(*run, split->size);

            if (large_slots(fewer, split->size) > before + best_gain) {
                best_gain = large_slots(fewer, split->size) - before;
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
static unsigned skip_uncut(const struct split *split, unsigned at, unsigned wanted)
{
    for (; wanted > 0; at++)
        wanted -= split->piece_of[at] == UNCUT;
    return at;
}

static unsigned cut(struct split *split, unsigned at, bool large)
{
    unsigned end = skip_uncut(split, at, split->size + large);

    for (; at < end; at++)
        if (split->piece_of[at] == UNCUT)
            split->piece_of[at] = split->next_piece;
    split->next_piece++;
    --*(large ? &split->large : &split->small);
    return end;
}

static void cut_inside_runs(struct split *split, struct run *runs)
{
    unsigned run_count = 0;

    for (unsigned at = 0; at < split->count; at++) {
        if (at == 0 || split->l3[at] != split->l3[at - 1])
            runs[run_count++] = (struct run){.first = (uint16_t)at};
        runs[run_count - 1].count++;
    }
    count_slots(split, runs, run_count);
    for (unsigned i = 0; i < run_count; i++) {
        unsigned at = runs[i].first, large = MIN(large_slots(runs[i], split->size), split->large);

        for (unsigned slot = 0; slot < runs[i].slots && (slot < large || split->small > 0); slot++)
            at = cut(split, at, slot < large);
    }
}

static void cut_across_runs(struct split *split)
{
    for (unsigned at = 0; split->large + split->small > 0;) {
        unsigned end = skip_uncut(split, at, split->size);
        bool small_ends_a_run = end == split->count || split->l3[end] != split->l3[end - 1];

        at = cut(split, at, split->small == 0 || (split->large > 0 && !small_ends_a_run));
    }
}

bool l3_split(const uint16_t *l3, unsigned count, unsigned pieces, uint16_t *piece_of)
{
    struct split split = {
        l3, piece_of, count, count / pieces, count % pieces, pieces - count % pieces, 0,
    };
    AUTO_FREE struct run *runs = calloc(count, sizeof *runs);
    AUTO_FREE uint16_t *number_of = calloc(count, sizeof *number_of);
    uint16_t numbered = 0;

    if (!runs || !number_of)
        return false;
    for (unsigned at = 0; at < count; at++)
        piece_of[at] = number_of[at] = UNCUT;
    cut_inside_runs(&split, runs);
    cut_across_runs(&split);
    for (unsigned at = 0; at < count; at++) {
        if (number_of[piece_of[at]] == UNCUT)
            number_of[piece_of[at]] = numbered++;
        piece_of[at] = number_of[piece_of[at]];
    }
    return true;
}
