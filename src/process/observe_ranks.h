/* Sorts the node's processes into ranks. */
#pragma once

#include "base/proc.h"
#include "process/observe_parts.h"
#include "process/observe_variables.h"

struct found_rank {
    struct pids family; /* the first is the one whose variables count */
    struct proc_stat stat;
    struct rank_variables variables;
    pid_t launcher;   /* the parent of its topmost process */
    bool is_readable; /* its variables are */
    bool is_named;    /* the user asked for it */
};

struct found_ranks {
    struct found_rank *items;
    unsigned count;
};

/* A rank is a process that runs on a GPU, or else the topmost one with a rank's variables, together
 * with the descendants that are neither. `pids` are those of observe_node(). The caller frees
 * *ranks, also after a failure. */
bool found_ranks_read(struct found_ranks *ranks, const struct machine *machine,
                      const struct gpu_survey *survey, const struct pids *pids, struct error *err);
void found_ranks_free(struct found_ranks *ranks);
