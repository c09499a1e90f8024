/* Turns on a GPU for processes that know nothing of each other. */
#pragma once

#include "plan/plan.h"

struct lease_terms {
    const char *directory; /* one that a group shares, or NULL for the user's own */
    bool has_timeout;
    double timeout;                          /* seconds */
    void (*announce_wait)(const char *text); /* called once, if there is a wait */
};

/* Takes a free row of a plan made with slots_per_gpu, waiting for one if need be. The lock stays
 * with this process across exec, and the kernel frees it. Without GPUs nothing is locked, and the
 * row is own_row. For a process of one thread: it changes the umask for a moment. */
bool lease_take(const struct plan *plan, const struct lease_terms *terms, unsigned *row,
                struct error *err);
