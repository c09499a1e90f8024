/* Finds the best candidate in few runs. It takes one axis at a time, runs each level once, repeats
 * the close calls, and starts over if it has moved. It makes no system call. */
#pragma once

#include "tune/trial.h"

struct search {
    /* Set by the caller. */
    const struct space *space;
    /* Runs the trial once, and gives it another value or a fault. False ends the search. */
    bool (*measure)(struct search *search, struct trial *trial);
    void *context;
    unsigned seed;        /* for the order of the runs */
    struct trials trials; /* `lowest` alone */

    unsigned runs;
    bool stopped;                  /* by measure(), or because the default's first run failed */
    const struct trial *favourite; /* where the search ended */
    const struct trial *best;      /* that one if it beats the default, else the default */
};

/* The most runs that a search makes. */
unsigned search_budget(const struct space *space);

/* False only if memory runs out. The caller frees *search with search_free() in either case. Some
 * trials may have no runs. */
bool search_run(struct search *search, struct error *err);
void search_free(struct search *search);
