/* What one rank gets: its GPUs, CPUs, NUMA nodes and variables. It stands alone. */
#pragma once

#include "job/job.h"

struct variable {
    char name[64];
    char *value; /* NULL: unset it */
};

struct placement {
    unsigned rank;
    struct gpu_list gpus;
    struct idset *cu_masks; /* NULL, or one for each GPU; empty where it has the whole GPU */
    unsigned mps_percent;   /* its share under MPS, gpurun's or a preset one; 0 if there is none */
    /* What the runtime will list, in its order, and how many of those the program will see. */
    struct gpu_list runtime_gpus;
    unsigned visible_count;
    unsigned default_device; /* OpenMP's */

    struct idset cpus;
    unsigned cores;     /* how many cores they belong to */
    struct idset nodes; /* the near NUMA nodes that it can have memory from */
    unsigned nic;       /* a place in machine->nics, or NO_NIC */

    struct variable *variables;
    unsigned variable_count;
};

/* Spells out what that need of the job gets. The caller frees *placement with placement_free(),
 * also after a failure. */
bool placement_make(struct placement *placement, const struct job *job, unsigned need,
                    struct error *err);
void placement_free(struct placement *placement);

/* The mask on the rank's nth GPU, gpurun's or a preset one, or NULL. */
const struct idset *placement_cu_mask(const struct placement *placement, unsigned nth);

/* The value that the program will see, given the presets; NULL if it is unset. */
const char *placement_get(const struct placement *placement, char *const *env, const char *name);

/* A placement in the making, for the files that know a vendor's variables. */
struct draft {
    struct placement *placement;
    const struct job *job;
    const struct facts *facts;
    unsigned need;
    bool incomplete; /* memory ran out */
};

void draft_set(struct draft *draft, const char *name, const char *format, ...) PRINTF(3);
void draft_unset(struct draft *draft, const char *name);

/* Like draft_set(), but yields to the user's value. */
#define draft_offer(draft, name, ...)                                                              \
    (env_text((draft)->facts->env, name).length ? (void)0 : draft_set(draft, name, __VA_ARGS__))

/* Adds an item to the list that gpurun is making; the user's value is no part of it. */
void draft_append(struct draft *draft, const char *name, char separator, struct text item);
void draft_append_number(struct draft *draft, const char *name, unsigned number);

/* Notes the CU mask of the rank's nth GPU. */
void draft_set_cu_mask(struct draft *draft, unsigned nth, const struct idset *cus);
