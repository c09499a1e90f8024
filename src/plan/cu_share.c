/* Divides a GPU's compute units among the ranks on it. */
#include "plan/plan.h"

/* Each rank gets its exact part rounded down but at least one grain; then the one furthest below
 * its part gains a grain, or the one furthest above loses one, until all are given out. */
static void divide_by_weight(unsigned grains, unsigned sharers, const unsigned *weights,
                             unsigned *given)
{
    unsigned total_weight = 0, sum = 0;

    for (unsigned i = 0; i < sharers; i++)
        total_weight += weights[i];
    for (unsigned i = 0; i < sharers; i++)
        sum += given[i] = MAX(grains * weights[i] / total_weight, 1);
    while (sum != grains) {
        long sign = sum < grains ? 1 : -1, widest = LONG_MIN;
        unsigned chosen = 0;

        for (unsigned i = 0; i < sharers; i++) {
            long gap = sign * ((long)grains * weights[i] - (long)given[i] * total_weight);

            if (gap > widest && (sign > 0 || given[i] > 1)) {
                widest = gap;
                chosen = i;
            }
        }
        given[chosen] += (unsigned)sign;
        sum += (unsigned)sign;
    }
}

struct cu_share cu_share(const struct gpu *gpu, unsigned slot, unsigned sharers,
                         const unsigned *weights)
{
    unsigned grains = gpu->grain ? gpu->cus / gpu->grain : 0;
    unsigned weighted[MAX_WEIGHTS], in_rows = 0, in_rest = 0;
    struct cu_share share = {0};

    if (grains < sharers)
        return share;
    if (weights)
        divide_by_weight(grains, sharers, weights, weighted);
    for (unsigned i = 0; i < sharers; i++) {
        unsigned cus =
            gpu->grain * (weights ? weighted[i] : grains / sharers + (i < grains % sharers));
        unsigned rows =
            gpu->cu_row * (weights ? cus / gpu->cu_row : gpu->cus / gpu->cu_row / sharers);

        if (i == slot)
            share = (struct cu_share){{in_rows, rows}, {in_rest, cus - rows}, cus};
        in_rows += rows;
        in_rest += cus - rows;
    }
    share.rest.first += in_rows;
    return share;
}
