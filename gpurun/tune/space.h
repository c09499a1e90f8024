/* What the tuner can choose from: a few axes, and on each a few levels. */
#pragma once

#include "base/text.h"

enum { MAX_AXES = 5, MAX_TRIES = 32, MAX_LEVELS = MAX_TRIES + 1, OPTIONS_SIZE = 512 };

struct level {
    const char *options; /* borrowed; "" for none */
    unsigned ranks;      /* what stands for {ranks}, or 0 */
    unsigned sharers;    /* the most that one GPU then has; 0 if that is unknown */
    /* With fewer ranks on a GPU, the level does what the earlier level `fallback` does. */
    unsigned least_sharers, fallback;
};

/* Level 0 is the default. Of levels that are equally fast, the earliest is wanted. */
struct axis {
    struct level levels[MAX_LEVELS];
    unsigned count;
    unsigned start; /* where the search begins */
};

/* The axes are searched in their order. */
struct space {
    struct axis axes[MAX_AXES];
    unsigned count;
    unsigned sharers; /* as in a level, for a launch line without {ranks} */
};

/* A level on each axis. All zero is the default. */
struct candidate {
    uint8_t levels[MAX_AXES];
};

/* Appends an axis that has only its default, and a level to an axis. */
struct axis *space_add_axis(struct space *space);
void axis_add(struct axis *axis, struct level level);

/* The same launch, without the options that do nothing at its count of ranks. */
struct candidate space_simplify(const struct space *space, struct candidate candidate);

/* Steps through the candidates that differ, from the default on. False after the last. */
bool space_next(const struct space *space, struct candidate *candidate);
unsigned space_size(const struct space *space);

/* What stands for {ranks}, or 0. */
unsigned space_ranks(const struct space *space, struct candidate candidate);

/* Writes the options, separated by blanks, and returns `buffer`. */
const char *space_options(const struct space *space, struct candidate candidate,
                          char buffer[static OPTIONS_SIZE]);

bool candidate_equal(struct candidate a, struct candidate b);
