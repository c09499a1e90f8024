/* One row of a plan, spelt out: the CPUs, NUMA nodes and variables that its rank gets. */
#pragma once

#include "plan/plan.h"

enum { MAX_SETTINGS = 32 };

struct setting {
    const char *name;
    char *value; /* NULL: unset it */
};

struct placement {
    const struct plan *plan;
    unsigned row, rank;

    struct idset cpus;  /* where it will run */
    bool keeps_cpus;    /* those are the CPUs it has already */
    unsigned cores;     /* how many cores they belong to */
    struct idset nodes; /* the near NUMA nodes that it can have memory from */

    unsigned mps_percent; /* its share under MPS, gpurun's or a preset one; 0 if there is none */

    struct setting settings[MAX_SETTINGS];
    unsigned setting_count;
    bool incomplete; /* memory ran out */
};

/* The caller frees *placement with placement_free(), also after a failure. */
bool placement_make(struct placement *placement, const struct plan *plan, unsigned row,
                    struct error *err);
void placement_free(struct placement *placement);

/* Whether the rank's queues on its nth GPU have a CU mask, gpurun's or a preset one, and which. */
bool placement_cu_mask(const struct placement *placement, unsigned nth, struct idset *cus);

/* The value that the program will see, whether gpurun sets it or not; NULL if it is unset. */
const char *placement_get(const struct placement *placement, const char *name);

/* For the files that know a vendor's variables. placement_offer() yields to the user's value. */
void placement_set(struct placement *placement, const char *name, const char *format, ...)
    PRINTF(3);
void placement_unset(struct placement *placement, const char *name);
#define placement_offer(placement, name, ...)                                                      \
    (placement_is_preset(placement, name) ? (void)0 : placement_set(placement, name, __VA_ARGS__))
bool placement_is_preset(const struct placement *placement, const char *name);

/* Adds an item to the list that gpurun is making; the user's value is no part of it. */
void placement_append(struct placement *placement, const char *name, char separator,
                      struct text item);
void placement_append_number(struct placement *placement, const char *name, unsigned number);

/* Like placement_unset(), but leaves no trace in the plan unless the user set the variable. */
void placement_unset_preset(struct placement *placement, const char *name);

/* Leads OpenMP to the rank's first GPU, given the GPUs that it will see. */
void placement_set_default_device(struct placement *placement, const struct gpu_list *shown);
