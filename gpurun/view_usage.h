/* A plan turned inside out: for each core and each GPU, who is on it. */
#pragma once

#include "plan/plan.h"

/* One rank's part of one GPU. */
struct share {
    int rank;
    unsigned cus;             /* in its mask; 0 without one */
    unsigned percent;         /* under MPS; 0 without a limit */
    const struct share *next; /* on the same GPU, in the order of ranks */
};

struct gpu_usage {
    bool in_pool;
    unsigned ranks, masked_ranks;
    struct share *first, *last;
    struct idset masked_cus; /* the union of the masks */
};

struct usage {
    const struct plan *plan;
    int *core_owners;       /* a rank or an OWNER_ of view_canvas.h, for each core */
    struct gpu_usage *gpus; /* for each GPU of the machine */
    struct share *shares;
};

/* The caller frees *usage with usage_free(), also after a failure. */
bool usage_make(struct usage *usage, const struct plan *plan, struct error *err);
void usage_free(struct usage *usage);

/* The CUs of a GPU in use that no rank's mask holds. */
unsigned usage_idle_cus(const struct usage *usage, unsigned gpu);
