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

/* Shares lie end to end around a ring of CUs, and go round it once for each rank that a CU serves.
 */
struct ring {
    unsigned first, size, next;
};

static void ring_take(struct ring *ring, unsigned count, struct idset *cus)
{
    const unsigned before_end = MIN(count, ring->size - ring->next);

    if (cus && count > 0) {
        idset_add_range(cus, ring->first + ring->next, before_end);
        idset_add_range(cus, ring->first, count - before_end);
    }
    ring->next = count > 0 ? (ring->next + count) % ring->size : ring->next;
}

static void share_equally(const struct gpu *gpu, struct sharing sharing, struct idset *cus)
{
    const unsigned sharers = sharing.sharers;
    unsigned rows = gpu->cus / gpu->cu_row;

    while (rows * sharing.overlap % sharers != 0)
        rows--;
    struct ring in_rows = {0, rows * gpu->cu_row, 0};
    struct ring rest = {in_rows.size, (gpu->cus - in_rows.size) / gpu->grain * gpu->grain, 0};
    const unsigned grains = rest.size / gpu->grain * sharing.overlap;

    for (unsigned i = 0; i <= sharing.slot; i++) {
        struct idset *own = i == sharing.slot ? cus : NULL;

        ring_take(&in_rows, in_rows.size * sharing.overlap / sharers, own);
        ring_take(&rest, gpu->grain * (grains / sharers + (i < grains % sharers)), own);
    }
}

/* Each rank takes its own rows and grains `overlap` times over, as far as the GPU has them. */
static void share_by_weight(const struct gpu *gpu, struct sharing sharing, struct idset *cus)
{
    const unsigned grains = gpu->cus / gpu->grain, grains_in_row = gpu->cu_row / gpu->grain;
    unsigned given[MAX_WEIGHTS] = {0};
    struct ring in_rows = {0};

    divide_by_weight(grains, sharing.sharers, sharing.weights, given);
    for (unsigned i = 0; i < sharing.sharers; i++)
        in_rows.size += given[i] / grains_in_row * gpu->cu_row;
    struct ring rest = {in_rows.size, grains * gpu->grain - in_rows.size, 0};

    for (unsigned i = 0; i <= sharing.slot; i++) {
        struct idset *own = i == sharing.slot ? cus : NULL;
        const unsigned due = MIN(given[i] * sharing.overlap, grains) * gpu->grain;
        const unsigned own_rest = given[i] % grains_in_row * gpu->grain * sharing.overlap;
        /* What one ring cannot hold comes from the other. */
        const unsigned from_rows = MIN(due - MIN(MIN(own_rest, rest.size), due), in_rows.size);

        ring_take(&in_rows, from_rows, own);
        ring_take(&rest, due - from_rows, own);
    }
}

struct cu_share cu_share(const struct gpu *gpu, struct sharing sharing)
{
    const unsigned grains = gpu->grain ? gpu->cus / gpu->grain : 0;
    struct cu_share share = {0};

    if (sharing.slot >= sharing.sharers)
        return share;
    if (sharing.weights && grains >= sharing.sharers)
        share_by_weight(gpu, sharing, &share.cus);
    if (!sharing.weights && grains * sharing.overlap >= sharing.sharers &&
        sharing.overlap < sharing.sharers)
        share_equally(gpu, sharing, &share.cus);
    share.count = idset_count(&share.cus);
    return share;
}
