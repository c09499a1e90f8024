#include "tune/trial.h"

/* Variances stand in for deviations throughout: a square root would link libm into every launch. */
#define USUAL_VARIANCE (0.02 * 0.02)

/* The scatter of all repeated runs, each relative to its trial's mean. */
struct noise {
    double squares;
    unsigned degrees; /* of freedom */
};

static double square(double number)
{
    return number * number;
}

bool trial_is_usable(const struct trials *trials, const struct trial *trial)
{
    return trial->count > 0 && (!*trial->fault || trial == trials->items);
}

double trial_mean(const struct trial *trial)
{
    double mean = 0;

    for (unsigned i = 0; i < trial->count; i++)
        mean += trial->values[i] / trial->count;
    return mean;
}

double trial_lead(const struct trials *trials, const struct trial *a, const struct trial *b)
{
    double lead = 2 * (trial_mean(a) - trial_mean(b)) / (trial_mean(a) + trial_mean(b));

    return trials->lowest ? -lead : lead;
}

static struct noise pool_noise(const struct trials *trials)
{
    struct noise noise = {0};

    for (const struct trial *trial = trials->items; trial < trials->items + trials->count;
         trial++) {
        for (unsigned i = 0; i < trial->count; i++) {
            noise.squares += square(trial->values[i] / trial_mean(trial) - 1);
            noise.degrees += i > 0;
        }
    }
    return noise;
}

static double lead_variance(const struct trial *a, const struct trial *b, double run_variance)
{
    return run_variance / a->count + run_variance / b->count;
}

bool trial_gap_is_close(const struct trials *trials, const struct trial *a, const struct trial *b,
                        double gap, double errors)
{
    struct noise noise = pool_noise(trials);
    double variance = (noise.squares + USUAL_VARIANCE) / (noise.degrees + 1);

    return gap < 0 || square(gap) < square(errors) * lead_variance(a, b, variance);
}

bool trial_beats(const struct trials *trials, const struct trial *a, const struct trial *b)
{
    /* Student's t for 99.75%, one-sided, from 2 degrees of freedom up. The usual 95% would not do,
     * since `a` is the luckiest of many. */
    static const double critical[] = {14.09, 7.45, 5.6, 4.77, 4.32, 4.03, 3.83, 3.69, 3.58, 3.5};
    struct noise noise = pool_noise(trials);

    if (a->count < 2 || b->count < 2 || trial_lead(trials, a, b) < LEAST_GAIN)
        return false;
    double t = critical[MIN(noise.degrees - 2, LENGTH(critical) - 1)];

    return square(trial_lead(trials, a, b)) >
           square(t) * lead_variance(a, b, noise.squares / noise.degrees);
}
