#include "plan/seats.h"

#include "plan/pool.h"

#include <string.h>

/* What a set of GPUs is judged by, in this order, when only some can have one more rank. */
enum { LACKS_CORES, LOOSENESS, ON_PACKAGE, ON_NUMA, ON_SOCKET, LACKS_WIRED_CORES, CRITERIA };

struct seat {
    unsigned ranks, weight;
    unsigned physical, numa, socket; /* of its first GPU */
    int room;                        /* cores in its NUMA node that no rank needs yet */
    bool wanted;                     /* it is among those to choose from */
    unsigned char penalty[CRITERIA];
};

static struct seat describe_seat(const struct plan *plan, const struct sets *sets, unsigned set)
{
    const struct machine *machine = plan->facts.machine;
    const uint16_t *gpus = &plan->row_gpus.at[set * plan->gpus_per_row];
    struct core_span near = pool_near(plan, gpus[0]);
    const struct core *core = &machine->topology.cores[near.first];
    struct seat seat = {
        .physical = machine->gpus[gpus[0]].physical,
        .numa = near.count ? core->numa : UINT_MAX,
        .socket = near.count ? core->socket : UINT_MAX,
        .room = INT_MAX,
        .penalty[LOOSENESS] = sets->looseness[set],
    };

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++)
        seat.weight += machine->gpus[gpus[nth]].cus;
    return seat;
}

static void count_near_cores(const struct plan *plan, struct seat *seats, unsigned count,
                             const struct core_pool *cores)
{
    for (unsigned set = 0; set < count; set++) {
        struct core_span near = pool_near(plan, plan->row_gpus.at[set * plan->gpus_per_row]);

        if (near.count == 0)
            continue;
        seats[set].room = (int)core_pool_count(cores, topology_numa_span(cores->topology, near));
        seats[set].penalty[LACKS_WIRED_CORES] = core_pool_count(cores, near) == 0;
        for (unsigned other = 0; other < count; other++)
            if (seats[other].numa == seats[set].numa)
                seats[set].room -= (int)seats[other].ranks;
    }
}

/* Gives one more rank to each of `ranks` of the wanted seats. */
static void spread(struct seat *seats, unsigned count, unsigned ranks)
{
    for (; ranks > 0; ranks--) {
        struct seat *best = NULL;

        for (struct seat *seat = seats; seat < seats + count; seat++) {
            seat->penalty[LACKS_CORES] = seat->room <= 0;
            if (seat->wanted && (!best || memcmp(seat->penalty, best->penalty, CRITERIA) < 0))
                best = seat;
        }
        if (!best)
            return;
        best->ranks++;
        best->wanted = false;
        for (struct seat *seat = seats; seat < seats + count; seat++) {
            if (seat->physical == best->physical)
                seat->penalty[ON_PACKAGE]++;
            if (seat->numa == best->numa) {
                seat->penalty[ON_NUMA]++;
                seat->room--;
            }
            if (seat->socket == best->socket)
                seat->penalty[ON_SOCKET]++;
        }
    }
}

/* Marks the seats that are next in turn, and counts them: the empty ones, or else those that would
 * leave each of their ranks the most CUs. */
static unsigned mark_next(struct seat *seats, unsigned count)
{
    const struct seat *best = seats;
    unsigned marked = 0;

    for (const struct seat *seat = seats; seat < seats + count; seat++)
        if ((uint64_t)seat->weight * (best->ranks + 1) > (uint64_t)best->weight * (seat->ranks + 1))
            best = seat;
    for (struct seat *seat = seats; seat < seats + count; seat++) {
        seat->wanted = seat->ranks == 0 || (uint64_t)seat->weight * (best->ranks + 1) ==
                                               (uint64_t)best->weight * (seat->ranks + 1);
        marked += seat->wanted;
    }
    return marked;
}

static void count_ranks(const struct plan *plan, struct seat *seats, unsigned count,
                        const struct core_pool *near_cores)
{
    unsigned left = plan->row_count, marked;
    bool weights_known = true;

    for (unsigned set = 0; set < count; set++)
        weights_known &= seats[set].weight > 0;
    for (unsigned set = 0; set < count; set++) {
        seats[set].weight = weights_known ? seats[set].weight : 1;
        seats[set].wanted = true;
    }
    for (marked = count; marked <= left; marked = mark_next(seats, count)) {
        for (unsigned set = 0; set < count; set++)
            seats[set].ranks += seats[set].wanted;
        left -= marked;
    }
    if (left > 0 && near_cores)
        count_near_cores(plan, seats, count, near_cores);
    spread(seats, count, left);
}

static void explain(struct plan *plan, unsigned sets, bool cyclic, bool modulo)
{
    const char *what = plan->gpus_per_row > 1 ? "set of GPUs" : "GPU";
    const char *several = plan->gpus_per_row > 1 ? "sets of GPUs" : "GPUs";
    unsigned ranks = plan->row_count;

    if (plan->visible == VISIBLE_ALL)
        note_reason(&plan->notes, "all %u GPUs stay visible, and the program takes GPU rank mod %u",
                    sets, sets);
    else if (modulo)
        note_reason(&plan->notes, "rank r gets %s r mod %u, as in AMD's scripts", what, sets);
    else if (ranks == sets)
        note_reason(&plan->notes, "there is one %s for each rank, in the runtime's order", what);
    else if (ranks < sets)
        note_reason(&plan->notes,
                    "%u of %u %s get a rank: those with allowed cores near them come first, spread "
                    "over packages, NUMA nodes and sockets",
                    ranks, sets, several);
    else
        note_reason(&plan->notes, "%u ranks share %u %s, dealt %s by the CUs of each", ranks, sets,
                    sets == 1 ? what : several, cyclic ? "in turn" : "in blocks");
}

void seats_assign(struct plan *plan, const struct sets *sets, const struct core_pool *near_cores)
{
    const struct request *request = plan->facts.request;
    const unsigned count = sets->count, ranks = plan->row_count;
    /* A bias is meant to keep two jobs apart, which spreading each over the node would undo. */
    bool modulo = request->order == ORDER_MODULO || plan->visible == VISIBLE_ALL ||
                  (request->biased && ranks < count);
    bool cyclic = request->order == ORDER_CYCLIC || modulo;
    struct seat seats[MAX_GPUS];
    unsigned filled[MAX_GPUS] = {0};

    if (count == 0)
        return;
    for (unsigned set = 0; set < count; set++)
        seats[set] = describe_seat(plan, sets, set);
    if (request->slots_per_gpu || modulo)
        for (unsigned set = 0; set < count; set++)
            seats[set].ranks = ranks / count + (set < ranks % count);
    else
        count_ranks(plan, seats, count, near_cores);
    for (unsigned row = 0, set = 0; row < ranks; set = set + 1 < count ? set + 1 : 0)
        while (filled[set] < seats[set].ranks) {
            plan->rows[row].first_gpu = set * plan->gpus_per_row;
            plan->rows[row].slot = filled[set]++;
            plan->rows[row++].sharers = seats[set].ranks;
            if (cyclic)
                break;
        }
    if (plan->whole_node)
        explain(plan, count, cyclic, modulo);
}
