/* The GPUs of the whole node, as a rank that sees only its own can tell them. */
#pragma once

#include "plan/plan.h"

enum { NOWHERE = UINT16_MAX };

/* Every GPU of the node, hidden or not, in an order that all ranks agree on. */
struct node_gpus {
    unsigned count;
    struct core_span near[MAX_GPUS];
    uint16_t place_of[MAX_GPUS]; /* by place in the machine */
};

/* Both are of the pool's vendor. */
unsigned node_gpus_count(const struct plan *plan);
struct node_gpus node_gpus_list(const struct plan *plan);
