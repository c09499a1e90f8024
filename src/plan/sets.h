/* Groups the pool's GPUs into the sets that ranks take. */
#pragma once

#include "plan/plan.h"

struct sets {
    unsigned count;
    unsigned char
        looseness[MAX_GPUS]; /* 0 if a set's GPUs are parts of one; more if further apart */
};

/* Fills plan->row_gpus with as many sets of `size` close GPUs as the pool holds, end to end. */
struct sets sets_form(struct plan *plan, unsigned size);
