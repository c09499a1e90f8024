#include "plan/share.h"

/* Each rank gets its quota rounded down but at least one grain; then the one furthest below its
 * quota gains a grain, or the one furthest above loses one, until all are dealt. */
static void deal_weighted_grains(unsigned grains, unsigned sharers, const unsigned *weights,
                                 unsigned *dealt)
{
    unsigned total_weight = 0, sum = 0;

    for (unsigned i = 0; i < sharers; i++)
        total_weight += weights[i];
    for (unsigned i = 0; i < sharers; i++)
        sum += dealt[i] = MAX(grains * weights[i] / total_weight, 1);
    while (sum != grains) {
        long sign = sum < grains ? 1 : -1, widest = LONG_MIN;
        unsigned chosen = 0;

        for (unsigned i = 0; i < sharers; i++) {
            long gap = sign * ((long)grains * weights[i] - (long)dealt[i] * total_weight);

            if (gap > widest && (sign > 0 || dealt[i] > 1)) {
                widest = gap;
                chosen = i;
            }
        }
        dealt[chosen] += (unsigned)sign;
        sum += (unsigned)sign;
    }
}

struct cu_share cu_share(const struct gpu *gpu, unsigned slot, unsigned sharers,
                         const unsigned *weights)
{
    unsigned grains = gpu->grain ? gpu->cus / gpu->grain : 0;
    unsigned weighted[MAX_SHARES], in_rows = 0, in_rest = 0;
    struct cu_share share = {0};

    if (grains < sharers)
        return share;
    if (weights)
        deal_weighted_grains(grains, sharers, weights, weighted);
    for (unsigned i = 0; i < sharers; i++) {
        unsigned cus =
            gpu->grain * (weights ? weighted[i] : grains / sharers + (i < grains % sharers));
        unsigned rows = gpu->row * (weights ? cus / gpu->row : gpu->cus / gpu->row / sharers);

        if (i == slot)
            share = (struct cu_share){{in_rows, rows}, {in_rest, cus - rows}, cus};
        in_rows += rows;
        in_rest += cus - rows;
    }
    share.rest.first += in_rows;
    return share;
}

struct cu_share cu_share_of_row(const struct plan *plan, unsigned row, const struct gpu *gpu)
{
    const struct request *request = plan->facts.request;
    const struct row *seat = &plan->rows[row];

    if (!plan->splits || seat->sharers < 2)
        return (struct cu_share){0};
    return cu_share(gpu, seat->slot, seat->sharers, request->share_count ? request->shares : NULL);
}
