/* How the parts of `mpirun A : B` differ. */
#pragma once

#include "launch/launch.h"

struct part {
    unsigned ranks;       /* 0 if it does not say */
    char *const *options; /* the words after gpurun's name, or NULL if it has none */
};

/* Fills in what the launch tells of its parts, from all those of a command line. */
void parts_compare(const struct part *parts, unsigned count, struct launch *launch);
