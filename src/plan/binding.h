/* Which CPUs a plan may deal, and dealing them to its rows. */
#pragma once

#include "plan/dealt.h"

struct binding {
    const char *keep_reason; /* why ranks keep the CPUs they have, or NULL */
    struct core_pool pool;   /* of plan->cpus */
    struct demand demand;
};

/* Fills plan->cpus too. Fails if --cpus leaves nothing. */
bool binding_prepare(struct binding *binding, struct plan *plan, struct error *err);

/* Gives the seated rows their cores. */
bool binding_deal(struct binding *binding, struct plan *plan, const struct circle *circle,
                  struct error *err);

/* The first number in OMP_NUM_THREADS, or 0. */
unsigned binding_omp_threads(const struct job *job);
