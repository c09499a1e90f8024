/* What the user told the launcher about CPUs. Open MPI 5 and Hydra pass none of it on in the
 * rank's variables, so it is read from their command lines and environments too. */
#pragma once

#include "job/ancestry.h"

struct wishes {
    bool names_cpus;   /* by number, for the job or for each rank */
    unsigned set_size; /* if that is one set for the job, how many cores or CPUs it lists */
    bool divides;      /* the launcher was asked to bind each rank to a part */
    unsigned cores_per_rank;
};

/* What follows gpurun on the command line is the program's, and is not read. */
struct wishes wishes_read(char *const *env, const struct words *launcher_env,
                          const struct words *command);
