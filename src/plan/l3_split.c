/* Cuts a list of cores into equal pieces along the edges of its L3 groups. */
#include "plan/steps.h"

#include <string.h>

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

/* The most L3 groups that a piece lies in. `last` and `groups` have room for each piece. */
static unsigned count_widest(const struct split *split, unsigned pieces, uint16_t *last,
                             uint16_t *groups)
{
    unsigned widest = 0;

    memset(groups, 0, pieces * sizeof *groups);
    for (unsigned at = 0; at < split->count; at++) {
        const unsigned piece = split->piece_of[at];

        if (groups[piece] == 0 || last[piece] != split->l3[at])
            groups[piece]++;
        last[piece] = split->l3[at];
        widest = MAX(widest, groups[piece]);
    }
    return widest;
}

/* Without `runs`, the pieces are cut one after another. */
static void cut_all(struct split *split, unsigned pieces, struct run *runs)
{
    split->large = split->count % pieces;
    split->small = pieces - split->large;
    split->next_piece = 0;
    for (unsigned at = 0; at < split->count; at++)
        split->piece_of[at] = UNCUT;
    if (runs)
        cut_inside_runs(split, runs);
    cut_across_runs(split);
}

bool l3_split(const uint16_t *l3, unsigned count, unsigned pieces, uint16_t *piece_of)
{
    struct split split = {l3, piece_of, count, .size = count / pieces};
    AUTO_FREE struct run *runs = calloc(count, sizeof *runs);
    AUTO_FREE uint16_t *number_of = calloc(2 * (size_t)pieces, sizeof *number_of);
    uint16_t numbered = 0;

    if (!runs || !number_of)
        return false;
    cut_all(&split, pieces, NULL);
    const unsigned widest_in_order = count_widest(&split, pieces, number_of, number_of + pieces);

    /* What the pieces inside the groups leave over can be scattered over many. */
    cut_all(&split, pieces, runs);
    if (count_widest(&split, pieces, number_of, number_of + pieces) > widest_in_order)
        cut_all(&split, pieces, NULL);
    for (unsigned piece = 0; piece < pieces; piece++)
        number_of[piece] = UNCUT;
    for (unsigned at = 0; at < count; at++) {
        if (number_of[piece_of[at]] == UNCUT)
            number_of[piece_of[at]] = numbered++;
        piece_of[at] = number_of[piece_of[at]];
    }
    return true;
}
