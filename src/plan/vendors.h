/* What the planner knows of each vendor's runtime: one file for each job, behind this table. */
#pragma once

#include "plan/placement.h"

struct vendor_rules {
    /* Fills the pool with the GPUs that the runtime would show, and warns of a list it would cut.
     */
    void (*read_pool)(const struct facts *facts, struct pool *pool, struct notes *notes);

    /* Why ranks cannot be given parts of a GPU, or NULL. Warns of a preset share that is wrong. */
    const char *(*review_sharing)(struct plan *plan);

    void (*set_variables)(struct placement *placement);
    bool (*cu_mask)(const struct placement *placement, unsigned nth, struct idset *cus);

    const char *list_vars; /* the variables that select its GPUs */
};

extern const struct vendor_rules amd_rules, nvidia_rules;

static inline const struct vendor_rules *vendor_rules(enum vendor vendor)
{
    static const struct vendor_rules *const table[VENDOR_COUNT] = {
        [VENDOR_AMD] = &amd_rules,
        [VENDOR_NVIDIA] = &nvidia_rules,
    };

    return table[vendor];
}
