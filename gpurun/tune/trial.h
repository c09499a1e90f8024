/* The runs of each candidate, and what can be concluded from them in spite of noise. */
#pragma once

#include "tune/space.h"

enum { MAX_REPEATS = 6 };

/* A smaller lead than this is worth no option. */
#define LEAST_GAIN 0.02

struct trial {
    struct candidate candidate;
    unsigned runs;              /* with those that failed */
    unsigned count;             /* of values */
    double values[MAX_REPEATS]; /* above 0 */
    double longest_seconds;
    char fault[160]; /* why its last bad run gave no value, or "" */
};

/* items[0] is the default. */
struct trials {
    struct trial *items;
    unsigned count;
    bool lowest; /* the lower value is the better */
};

/* Whether it has a value and may be chosen. One bad run rules out any trial but the default. */
bool trial_is_usable(const struct trials *trials, const struct trial *trial);

double trial_mean(const struct trial *trial);

/* By what fraction a's mean is better than b's; negative if it is worse. Both have values. */
double trial_lead(const struct trials *trials, const struct trial *a, const struct trial *b);

/* Whether `gap` is less than that many standard errors of the lead. Until runs have been repeated,
 * a usual amount of noise is assumed, so this steers the search and proves nothing. */
bool trial_gap_is_close(const struct trials *trials, const struct trial *a, const struct trial *b,
                        double gap, double errors);

/* Whether a leads b by LEAST_GAIN, and by more than the measured noise explains. */
bool trial_beats(const struct trials *trials, const struct trial *a, const struct trial *b);
