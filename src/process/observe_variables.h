/* What the variables with which a process started say of it. */
#pragma once

#include "judge/evidence.h"

struct rank_variables {
    bool is_rank;      /* a launcher or gpurun started it, or one of its ancestors */
    bool is_placed;    /* gpurun did */
    bool is_mapped;    /* by --gpu-map */
    uint64_t launched; /* a hash of what launchers say of the rank */
    uint64_t identity; /* and of what gpurun says too */
    unsigned ranks;    /* on the node; 0 if unknown */
};

struct rank_variables observe_identity(char *const *env);

/* Fills in the rank's number, given_gpus, gpus_are_planned and planned_cpus. */
void observe_variables(struct rank_evidence *rank, const struct machine *machine, char *const *env);

/* The GPUs that the variables leave to a process. False if there is no such variable. */
bool observe_visible_gpus(const struct machine *machine, char *const *env, struct idset *gpus);
