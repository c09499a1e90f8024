/* A plan turned inside out: for each core and each GPU, who is on it. */
#pragma once

#include "plan/placement.h"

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

/* A row, spelt out once for all that shows it. */
struct spelt_row {
    struct placement placement;
    const struct share *shares; /* one for each of its GPUs */
    struct idset mask;          /* on the last of its GPUs that has one, or empty */
};

struct usage {
    const struct plan *plan;
    int *core_owners;       /* a rank or an OWNER_ of view_canvas.h, for each core */
    struct gpu_usage *gpus; /* for each GPU of the machine */
    struct share *shares;
    uint16_t cpu_cores[IDSET_LIMIT]; /* one more than each CPU's core; 0 if there is no such CPU */
    struct idset shared_cpus;        /* some CPUs of the cores that have several ranks */
};

/* A node without ranks. The caller frees *usage with usage_free(), also after a failure. */
bool usage_start(struct usage *usage, const struct plan *plan, struct error *err);
void usage_free(struct usage *usage);

/* Spells out the next row and counts it. The caller frees *spelt, also after a failure. */
bool usage_add(struct usage *usage, unsigned row, struct spelt_row *spelt, struct error *err);
void spelt_row_free(struct spelt_row *spelt);

/* The CUs of a GPU in use that no rank's mask holds. */
unsigned usage_idle_cus(const struct usage *usage, unsigned gpu);
