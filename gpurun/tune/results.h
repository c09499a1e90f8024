/* What a search found, as a table or as JSON. */
#pragma once

#include "tune/search.h"

struct results {
    const struct search *search;
    const char *metric;    /* its pattern, or NULL for wall time */
    const char *directory; /* of the runs' output */
    const char *command;   /* the best launch, quoted for a shell */
    unsigned runs;
};

/* Each is false only if memory runs out. */
bool results_write_table(FILE *out, struct results results, struct error *err);
bool results_write_json(FILE *out, struct results results, struct error *err);

/* Adds "8 ranks, --mps" or "default". */
void results_name_candidate(struct strbuf *name, const struct space *space,
                            struct candidate candidate);
