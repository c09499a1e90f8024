/* Ranks that came with lists of GPUs of their own. None of them sees the whole node, so each finds
 * out who else has its list, and takes cores by a rule that cannot give one core to two ranks. */
#pragma once

#include "plan/cores.h"
#include "plan/plan.h"

/* The ranks that have this rank's list. */
struct circle {
    enum {
        CIRCLE_NODE,    /* all of the node's */
        CIRCLE_KNOWN,   /* `ranks` of them, of which this is number `rank` */
        CIRCLE_UNKNOWN, /* so this rank takes GPUs by its number on the node */
    } kind;
    unsigned rank, ranks;
    bool keeps_list;  /* the scheduler meant all of it for each rank */
    unsigned densest; /* the most ranks that any list has, or 0 if that is not known to all */
};

struct circle dealt_find_circle(struct plan *plan);

/* Narrows *cpus to those that belong to the own row's GPUs by a division that all ranks agree on.
 * Empties it if there is no such division with enough near cores for everyone. */
bool dealt_find_territory(const struct plan *plan, const struct core_pool *pool, unsigned densest,
                          struct demand demand, struct idset *cpus, struct error *err);

/* Splits the pool by the ranks' numbers on the node, each near the GPU of its number. */
bool dealt_split_by_rank(const struct plan *plan, const struct core_pool *pool,
                         struct demand demand, struct deal *deal, struct error *err);
