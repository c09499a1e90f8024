/* The CPUs that OpenMP's variables name by number. */
#pragma once

#include "base/idset.h"

/* In the order of OMP_PLACES, GOMP_CPU_AFFINITY and KMP_AFFINITY. */
enum { PLACE_VARIABLES = 3 };

struct places {
    const char *name, *value;
    struct idset cpus; /* IDSET_LIMIT - 1 stands for all beyond it; empty if it names none */
};

struct places places_read(char *const *env, unsigned variable);
